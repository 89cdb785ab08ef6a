import os
from pathlib import Path

import pytest
from hypothesis import settings

# Compiled code sets are kept between runs; they are rebuilt whenever their sources change.
os.environ["CODING_ASSISTANT_HOME"] = str(Path(__file__).parent.parent / ".test_cache")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def engine():
    from classifiers import Engine

    return Engine.default()
