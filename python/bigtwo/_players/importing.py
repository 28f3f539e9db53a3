"""Importing users' players, so that files of one name in two folders stay apart."""

import importlib.util
import os
import pkgutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType

from bigtwo._base.errors import BigTwoError

_folders_used: set[Path] = set()


class _AmbiguousNames:
    """A finder that refuses the modules which the folders of two players both have."""

    names: frozenset[str] = frozenset()

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> None:
        if name in cls.names:
            raise ImportError(
                f"the folders of two players both have {name!r}: import it at the top of the file"
            )


@contextmanager
def importer(here: str) -> Iterator[Callable[[str], ModuleType]]:
    """Gives a function that imports a dotted name, or a `.py` file by its path from `here`.

    Each block imports the files again, since they may be edited while a worker process runs.
    """
    by_folder: dict[Path, dict[str, ModuleType]] = {}

    @cache
    def imported(folder: Path, name: str) -> ModuleType:
        with _first_on_path(folder, by_folder.setdefault(folder, {})):
            return _imported(folder, name)

    _AmbiguousNames.names = frozenset()
    importlib.invalidate_caches()
    yield lambda source: imported(*_place(source, here))
    if len(by_folder) > 1:
        _refuse_shared_names(by_folder)


def _refuse_shared_names(folders: Iterable[Path]) -> None:
    """Block late imports of names that two folders share, which could get the wrong module."""
    counts = Counter(name for folder in folders for name in _names_in(folder))
    shared = {name for name, count in counts.items() if count > 1}
    _forget(shared)
    _AmbiguousNames.names = frozenset(shared - sys.stdlib_module_names - sys.modules.keys())
    if _AmbiguousNames not in sys.meta_path:
        sys.meta_path.insert(0, _AmbiguousNames)


def _place(source: str, here: str) -> tuple[Path, str]:
    if not source.endswith(".py"):
        return Path(here), source
    path = Path(os.path.abspath(Path(here, os.path.expanduser(source))))
    return path.parent, path.name


@contextmanager
def _first_on_path(folder: Path, its_modules: dict[str, ModuleType]) -> Iterator[None]:
    names = _names_in(folder)
    _folders_used.add(folder)
    _forget(names)
    sys.modules.update(its_modules)
    sys.path[:] = [str(folder), *(each for each in sys.path if each != str(folder))]
    try:
        yield
    finally:
        its_modules.update(_users_modules(names))
        if names & sys.stdlib_module_names:
            # The folder's random.py, say, must not shadow the standard module that a library
            # imports later.
            sys.path.sort(key=lambda each: each == str(folder))


def _imported(folder: Path, name: str) -> ModuleType:
    is_file, stem = name.endswith(".py"), name.removesuffix(".py")
    path = folder / f"{stem}.py"
    if not path.is_file():
        if is_file:
            what = f"file {path}" if folder.is_dir() else f"folder {folder}"
            raise BigTwoError(f"there is no {what}")
        return importlib.import_module(name)
    loaded = sys.modules.get(stem)
    if loaded is not None and getattr(loaded, "__file__", None) == str(path):
        return loaded
    is_taken = loaded is not None or stem in sys.stdlib_module_names or "." in stem
    name = f"_player_{stem.replace('.', '_')}" if is_taken else stem
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _names_in(folder: Path) -> set[str]:
    """The modules and packages in a folder, and its folders with Python files but no __init__."""
    names = {module.name for module in pkgutil.iter_modules([str(folder)])}
    return (names | {path.parent.name for path in folder.glob("*/*.py")}) - {"bigtwo", "__main__"}


def _users_modules(names: set[str]) -> dict[str, ModuleType]:
    """The loaded modules of those names that came from a player's folder, with their parts."""
    own = {name for name in names & sys.modules.keys() if _is_a_users(sys.modules[name])}
    return {name: each for name, each in sys.modules.copy().items() if name.split(".")[0] in own}


def _is_a_users(module: ModuleType) -> bool:
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
    return any(Path(place).parent in _folders_used for place in places)


def _forget(names: set[str]) -> None:
    for name in _users_modules(names):
        del sys.modules[name]
