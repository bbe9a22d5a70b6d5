"""Starts the recorder from _boot/sitecustomize.py, ahead of a program that may not know of it.

Launchers and small tools run this too, so the rest of the package is imported only when needed.
"""

import os
import sys
from importlib.machinery import PathFinder

from ._command import Command

_PACKAGE = __name__.partition(".")[0]


def run() -> None:
    _complete_package_on_use()
    is_main_interpreter = getattr(sys.modules["_thread"], "_is_main_interpreter", lambda: True)
    if os.environ.get("RANKGROVE_SAMPLE", "").strip() in ("", "0") or not is_main_interpreter():
        return
    command = Command.own()
    if command.is_tool():
        return
    path, before = sys.path[:], set(sys.modules)
    library = os.path.dirname(os.__file__)
    ahead = path[: path.index(library)] if library in path else []
    # PYTHONPATH may have modules that are named like the standard library's.
    sys.path[:] = path[len(ahead) :]
    try:
        from . import _recorder

        _recorder.start_for(command)
    finally:
        sys.path[:] = path
        _forget_shadowed(set(sys.modules) - before, [command.folder(), *ahead])


def _complete_package_on_use() -> None:
    """A program's `import rankgrove` finds this package, so its regions join the samples.

    __init__.py runs only then: it wraps the pools, and imports what HTTPS needs.
    """
    package = sys.modules[_PACKAGE]
    spec = PathFinder.find_spec(_PACKAGE, [os.path.dirname(package.__path__[0])])
    if package.__spec__ or not (spec and spec.loader):
        return
    loader = spec.loader

    def complete(name: str) -> object:
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module {_PACKAGE!r} has no attribute {name!r}")
        if "__all__" not in vars(package):
            loader.exec_module(package)
        return object.__getattribute__(package, name)

    vars(package).update(
        __spec__=spec,
        __loader__=loader,
        __file__=spec.origin,
        __package__=_PACKAGE,
        __getattr__=complete,
    )


def _forget_shadowed(imported: "set[str]", folders: "list[str]") -> None:
    """A program with a `queue.py` or a `signal.py` of its own must still get that one."""
    shadowed = set()
    for name in {name.partition(".")[0] for name in imported} & imported - {_PACKAGE}:
        origin = getattr(getattr(sys.modules.get(name), "__spec__", None), "origin", None)
        if origin not in (None, "built-in", "frozen"):
            own = PathFinder.find_spec(name, folders)
            if own and own.origin:
                shadowed.add(name)
    for name in imported:
        if name.partition(".")[0] in shadowed:
            del sys.modules[name]
