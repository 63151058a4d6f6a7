"""A game's or an agent's code in a form that reaches a worker: by import, as a file's bytes, or pickled."""

import importlib
import inspect
import pickle
import sys
import sysconfig
import traceback
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

import cloudpickle

from boardlab.experiments.loading.data_files import noting_reads
from boardlab.experiments.loading.fingerprint import package_digest
from boardlab.experiments.loading.user_modules import Program, read_program
from boardlab.experiments.text.given import Given
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.readers.files import as_on_disk, shown
from boardlab.sim.turn import openspiel
from boardlab.sim.turn.adapter import adapted
from boardlab.sim.turn.state import TurnGame

_OPENSPIEL = f"{openspiel.__name__}:games."


@dataclass(frozen=True)
class Installed:
    """Code in an installed package, which a worker imports for itself."""

    target: str  # module:Name

    @property
    def packages(self) -> dict[str, str]:
        """The package that holds the code, with the digest of its source. It is empty for boardlab itself."""
        if self.target.startswith(_OPENSPIEL):
            return {"pyspiel": package_digest("pyspiel")}
        package = self.target.partition(":")[0].partition(".")[0]
        return {} if package == "boardlab" else {package: package_digest(package)}

    @property
    def essence(self) -> object:
        """What a fingerprint of this code rests on: its target and its package's source."""
        return self.target, self.packages

    def load(self) -> Any:
        """Import the target's module, and return the object that the target names."""
        module, _, name = self.target.partition(":")
        return reduce(getattr, name.split("."), importlib.import_module(module))


@dataclass(frozen=True)
class InFile:
    """Code in a user's file, held as bytes. Workers run these bytes, whatever becomes of the file."""

    file: str
    name: str
    program: Program

    @property
    def path(self) -> Path:
        """The path from which the file was read."""
        return Path(self.program.folder, self.file)

    @property
    def essence(self) -> object:
        """What a fingerprint of this code rests on: its name and its sources, but not their paths."""
        return self.name, [[source for _, source in unit.sources] for unit in self.program.units]

    def load(self) -> Any:
        """Import the file from its bytes, and return the named object in it."""
        return getattr(self.program.load(), self.name)


@dataclass(frozen=True)
class Pickled:
    """A class or an object that was passed from Python, pickled for the workers."""

    payload: bytes = field(repr=False)
    # It stays behind in the caller's process. Unpickling a class where it was defined would overwrite that class.
    original: Any = field(default=None, compare=False, repr=False)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Pickled, (self.payload,)

    def load(self) -> Any:
        """Return the original in the caller's process, and an unpickled copy in any other."""
        return pickle.loads(self.payload) if self.original is None else self.original


Code = Installed | InFile | Pickled


def find_code(given: Given, installed: dict[str, str], what: str) -> Code:
    """Return the code that a study names: an installed name, `file.py:Name`, `openspiel:NAME`, or an object."""
    value = given.value
    if value is None or isinstance(value, bool | int | float | list | dict):
        raise given.bad(f"{value!r:.60} is no {what}.", f"Give a name ({', '.join(installed)}) or file.py:Name.")
    if not isinstance(value, str):
        return _pickled(given)
    if value in installed:
        code = Installed(installed[value])
        try:
            code.load()
        except Exception as error:
            raise given.bad(
                f'"{value}" cannot be loaded from {code.target} ({error!r}).', "Reinstall its package."
            ) from error
        return code
    if value.startswith(openspiel.PREFIX) and "game" in what:
        return _from_openspiel(given, value.removeprefix(openspiel.PREFIX))
    file, _, name = value.rpartition(":")
    if file.endswith(".py"):
        return _in_file(given, locate(given, file), name)
    if ".py" in value or ":" in value:
        raise given.bad(f'"{value}" does not name a file and a class in it.', "Write it as file.py:Name.")
    raise given.bad(f'there is no {what} "{value}".', suggest(value, installed))


def load_game(code: Code) -> Any:
    """Return the class that the lab plays. For a turn game, that is its adapter."""
    made = code.load()
    return adapted(made) if inspect.isclass(made) and issubclass(made, TurnGame) else made


def locate(given: Given, file: str) -> Path:
    """Return the full path of a user's file, starting from the folder of the study or the command that names it."""
    try:
        return as_on_disk(given.folder / Path(file.replace("\\", "/")).expanduser()).resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise given.bad(f"{file!r:.80} is not a usable path ({error}).", "Check it.") from None


def reads_noted(code: Code) -> AbstractContextManager[None]:
    """Return a context that notes the data files that the code reads, if it is code in a user's file."""
    return noting_reads(code.program) if isinstance(code, InFile) else nullcontext()


def _from_openspiel(given: Given, name: str) -> Installed:
    try:
        openspiel.lab_game(name)
    except BadInput as error:
        raise given.caused(error) from None
    return Installed(_OPENSPIEL + name)


def _in_file(given: Given, path: Path, name: str) -> InFile:
    try:
        code = InFile(path.name, name, read_program(path))
    except BadInput as error:
        raise given.caused(error) from None
    try:
        with reads_noted(code):
            module = code.program.load()
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        file, line = next((one for one in reversed(places) if Path(one[0]) in code.program.sources), (str(path), 1))
        if isinstance(error, BadInput) and error.fix and not error.place:
            raise given.bad(f"{shown(Path(file))}, line {line}: {error.cause}", error.fix) from error
        cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
        fix = "Mend the file, so that Python can import it."
        raise given.bad(f"{shown(Path(file))}, line {line}: {cause}.", fix) from error
    if not hasattr(module, name):
        own = (key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__)
        raise given.bad(f'{shown(path)} defines no "{name}".', suggest(name, own, otherwise="Add that class."))
    return code


def _pickled(given: Given) -> Pickled:
    # Workers outlive a sweep, so they might hold an older import of the user's module than the caller does.
    kind = given.value if inspect.isclass(given.value) else type(given.value)
    modules = {sys.modules[base.__module__] for base in kind.__mro__ if _is_users(base.__module__)}
    modules -= {sys.modules.get(name) for name in cloudpickle.list_registry_pickle_by_value()}
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return Pickled(cloudpickle.dumps(given.value), given.value)
    except Exception as error:
        fix = "Open files, locks and connections when they are first needed, and not before the sweep."
        raise given.bad(f"this {kind.__name__} cannot be copied for the workers ({error}).", fix) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file or module.partition(".")[0] == "boardlab":
        return False
    return not any(Path(file).is_relative_to(sysconfig.get_path(part)) for part in ("stdlib", "purelib", "platlib"))
