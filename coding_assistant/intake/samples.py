"""Model-written summaries of fictional patients, for trying the product."""

from functools import cache

from django.conf import settings

from coding_assistant.intake.documents import Incoming, Source


@cache
def samples() -> dict[str, Incoming]:
    """By file name, which also gives the title."""
    paths = sorted((settings.ASSETS / "fixtures" / "samples").glob("*.txt"))
    return {
        path.stem: Incoming(path.stem.replace("-", " ").capitalize(), Source.SAMPLE, path.read_text(encoding="utf-8"))
        for path in paths
    }
