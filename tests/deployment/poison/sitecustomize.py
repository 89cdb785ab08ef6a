"""On PYTHONPATH, gives the engine and the HTML reader a bug: a real segmentation fault on one word."""

import ctypes
import resource
from importlib.machinery import SourceFileLoader

_load = SourceFileLoader.exec_module


def _crashing(function):
    def call(*arguments, **options):
        if any(isinstance(each, str) and "Zzpoison" in each for each in arguments):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        return function(*arguments, **options)

    return call


def _load_with_bugs(loader, module):
    _load(loader, module)
    if module.__name__ == "classifiers.engine":
        module.Engine.read = _crashing(module.Engine.read)
    if module.__name__ == "classifiers.documents.formats.html":
        module.read = _crashing(module.read)


SourceFileLoader.exec_module = _load_with_bugs
