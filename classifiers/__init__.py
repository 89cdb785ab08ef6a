"""The coding engine: a library that knows nothing of the web app."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from classifiers.engine import Engine
    from classifiers.reading import context_of

__all__ = ["Engine", "context_of"]
_MODULES = {"Engine": "classifiers.engine", "context_of": "classifiers.reading"}


def __getattr__(name: str) -> Any:
    # On demand, so that the web server can use the code sets without loading the engine.
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(_MODULES[name]), name)
