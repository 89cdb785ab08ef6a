import sys

from coding_assistant.cli import main

sys.exit(main())
