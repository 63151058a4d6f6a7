"""A user's file with the neighbours that it imports, held as bytes and imported under names made from their hash.

So they shadow no library, an edited file is a new module, and a worker needs no disk in common with its caller.
"""

import ast
import hashlib
import linecache
import re
import site
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source
from pathlib import Path, PurePath
from types import ModuleType

from boardlab.experiments.loading.prints import prints_to_stderr
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import read_bytes, shown

_MAX_SOURCE = 8 * 2**20
_MAX_PACKAGE_FILES = 1_000
_PREFIX = "_boardlab_user_"


@dataclass(frozen=True)
class Unit:
    """A module's file, or a package's folder."""

    entry: str  # its name in the folder
    sources: tuple[tuple[str, bytes], ...] = field(repr=False)  # by their paths from that folder
    needs: tuple[str, ...]  # the entries that it imports


@dataclass(frozen=True)
class Program:
    """A user's file and all the neighbouring modules and packages that it imports, as bytes."""

    folder: str
    units: tuple[Unit, ...]  # the named file first

    def __reduce__(self) -> tuple[object, ...]:
        # Settings that follow in the same pickle may be objects of its classes.
        return _registered, (self.folder, self.units)

    @property
    def sources(self) -> dict[Path, bytes]:
        """The content of each source file, by its path."""
        return {Path(self.folder, name): source for unit in self.units for name, source in unit.sources}

    def load(self) -> ModuleType:
        """Return the module of the named file, and import it first if this process has not done so."""
        if module := sys.modules.get(self._names[self.units[0].entry]):
            return module
        self.register()
        with IMPORTER.lock, prints_to_stderr():
            return import_module(self._names[self.units[0].entry])

    def register(self) -> None:
        """Make the program's modules importable under their hashed names, without running them."""
        if IMPORTER not in sys.meta_path:
            sys.meta_path.insert(0, IMPORTER)
        for unit in self.units:
            aliases = {entry.removesuffix(".py"): self._names[entry] for entry in unit.needs}
            for name, text in unit.sources:
                below = name.removesuffix(".py").split("/")[1:]
                for depth in range(len(below)):  # a folder is a package even without an __init__.py
                    package = "/".join([unit.entry, *below[:depth], "__init__.py"])
                    dotted = ".".join([self._names[unit.entry], *below[:depth]])
                    IMPORTER.sources.setdefault(dotted, _Source(self.folder, package, b"", aliases))
                dotted = ".".join([self._names[unit.entry], *below]).removesuffix(".__init__")
                IMPORTER.sources[dotted] = _Source(self.folder, name, text, aliases)

    @cached_property
    def _names(self) -> dict[str, str]:
        """The module name of each unit.

        A name rests only on the unit and on all that it imports, so a game is one module for all agents' files.
        """
        units, names = {unit.entry: unit for unit in self.units}, {}
        for entry in units:
            reached = [entry]
            for one in reached:
                reached += [need for need in units[one].needs if need not in reached]
            digest = hashlib.sha256(repr((self.folder, [units[one].sources for one in reached])).encode())
            names[entry] = _PREFIX + re.sub(r"\W", "_", entry.removesuffix(".py")) + "_" + digest.hexdigest()[:16]
        return names


def _registered(folder: str, units: tuple[Unit, ...]) -> Program:
    program = Program(folder, units)
    if program._names[units[0].entry] not in IMPORTER.sources:
        program.register()
    return program


def read_program(path: Path) -> Program:
    """Read a user's file, and the neighbours that it imports directly or indirectly, without running them."""
    entries, units = [path.name], []
    for entry in entries:
        sources = tuple(_sources(path.parent, entry))
        imported = sorted({name for _, source in sources for name in _imported(source)})
        needs = tuple(filter(None, (_neighbour(path.parent, name) for name in imported)))
        entries += [need for need in needs if need not in entries]
        units.append(Unit(entry, sources, needs))
    return Program(str(path.parent), tuple(units))


def _sources(folder: Path, entry: str) -> Iterator[tuple[str, bytes]]:
    files = [folder / entry]
    if not entry.endswith(".py"):
        found = (file for file in files[0].rglob("*.py") if file.is_file())
        files = sorted(
            file for file in found if all(map(str.isidentifier, file.relative_to(folder).with_suffix("").parts))
        )
    if len(files) > _MAX_PACKAGE_FILES:
        limit = f"the limit of {_MAX_PACKAGE_FILES:,} modules for a package beside your file"
        raise BadInput.at(shown(folder / entry), f"is past {limit}.", "Install it with pip.")
    return ((file.relative_to(folder).as_posix(), read_bytes(file, _MAX_SOURCE)) for file in files)


def _imported(source: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):  # importing it will say so
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _neighbour(folder: Path, name: str) -> str | None:
    """Return the folder's entry that `import name` means, or None. An installed library comes first."""
    libraries = [*site.getsitepackages(), site.getusersitepackages()]
    if name == "boardlab" or name in sys.stdlib_module_names or PathFinder.find_spec(name, libraries):
        return None
    if (folder / name / "__init__.py").is_file():
        return name
    if (folder / f"{name}.py").is_file():
        return f"{name}.py"
    return name if (folder / name).is_dir() and any((folder / name).rglob("*.py")) else None


@dataclass(frozen=True)
class _Source:
    """One module's source and place, with the hashed names of the neighbours that it imports."""

    folder: str
    name: str
    text: bytes
    aliases: Mapping[str, str]


class _Importer(MetaPathFinder, Loader):
    """The import hook that runs users' modules from their registered bytes."""

    def __init__(self) -> None:
        self.sources: dict[str, _Source] = {}
        #: Held while a module is run or forgotten, since threads may load and forget at once.
        self.lock = threading.RLock()
        #: On a cluster, the folder that stands for the root of the caller's disk.
        self.mirror: Path | None = None

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """Return the spec of a registered module, or None to leave the name to other finders."""
        if source := self.sources.get(name):
            return ModuleSpec(name, self, is_package=source.name.endswith("/__init__.py"))
        return None

    def exec_module(self, module: ModuleType) -> None:
        """Run a module's source, with its imports of neighbours turned to their hashed names."""
        source = self.sources[module.__name__]
        folder = self.place(source.folder)
        module.__file__ = file = str(folder / source.name)
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for imports by a computed name; last, so that it hides no library
        tree = ast.fix_missing_locations(_Renamer(source.aliases).visit(ast.parse(source.text, file)))
        linecache.cache[file] = (len(source.text), None, decode_source(source.text).splitlines(True), file)
        exec(compile(tree, file, "exec", dont_inherit=True), vars(module))

    def place(self, path: str) -> Path:
        """Return where a path of the caller's lies in this process."""
        if self.mirror is None:
            return Path(path)
        return self.mirror.joinpath(*PurePath(path.replace("\\", "/").replace(":", "").lstrip("/")).parts)

    def forget(self) -> None:
        """Unload the users' modules, so that they run anew at their next use and read their data anew."""
        for name in list(self.sources):
            sys.modules.pop(name, None)


IMPORTER = _Importer()


class _Renamer(ast.NodeTransformer):
    """A rewriter of a module's imports, which turns its neighbours' names into their hashed ones."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._aliases = aliases

    def visit_Import(self, node: ast.Import) -> ast.Import:
        """Rewrite `import a.b`, and keep `a` bound under the name that the user wrote."""
        names = []
        for alias in node.names:
            top = alias.name.partition(".")[0]
            names.append(ast.alias(self._renamed(alias.name), alias.asname))
            if top in self._aliases and not alias.asname:
                names.append(ast.alias(self._aliases[top], top))
        node.names = names
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.ImportFrom:
        """Rewrite `from a import b`, unless the import is relative."""
        if node.module and not node.level:
            node.module = self._renamed(node.module)
        return node

    def _renamed(self, dotted: str) -> str:
        top, dot, rest = dotted.partition(".")
        return self._aliases.get(top, top) + dot + rest
