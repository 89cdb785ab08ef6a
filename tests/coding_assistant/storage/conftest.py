from tests.coding_assistant.storage.machines import *  # noqa: F403
