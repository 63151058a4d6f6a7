"""A game's or an agent's code in a form that reaches a worker: by import, as a file's bytes, or pickled."""

import hashlib
import importlib
import inspect
import pickle
import sys
import sysconfig
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from boardlab.experiments.study_file import Given
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.files import read_bytes, shown
from boardlab.sim.turn.adapter import adapted
from boardlab.sim.turn.state import TurnGame

_MAX_SOURCE = 8 * 2**20


@dataclass(frozen=True)
class Installed:
    target: str  # module:Name

    def load(self) -> Any:
        module, _, name = self.target.partition(":")
        return reduce(getattr, name.split("."), importlib.import_module(module))


@dataclass(frozen=True)
class InFile:
    """Workers run these bytes, whatever becomes of the file."""

    path: Path
    name: str
    source: bytes = field(repr=False)

    def load(self) -> Any:
        return getattr(_module(self.path, self.source), self.name)


@dataclass(frozen=True)
class Pickled:
    """A class or an object from Python."""

    payload: bytes = field(repr=False)
    # It stays behind in the caller's process. Unpickling a class where it was defined would overwrite that class.
    original: Any = field(default=None, compare=False, repr=False)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Pickled, (self.payload,)

    def load(self) -> Any:
        return pickle.loads(self.payload) if self.original is None else self.original


Code = Installed | InFile | Pickled


def find_code(given: Given, installed: dict[str, str], what: str) -> Code:
    """The code that a study names: an installed name, `file.py:Name`, or a class or an object itself."""
    value = given.value
    if value is None or isinstance(value, bool | int | float | list | dict):
        raise given.bad(f"{value!r:.60} is no {what}. Give a name ({', '.join(installed)}) or file.py:Name.")
    if not isinstance(value, str):
        return _pickled(given)
    if value in installed:
        code = Installed(installed[value])
        try:
            code.load()
        except Exception as error:
            raise given.bad(
                f'"{value}" cannot be loaded from {code.target} ({error!r}). Reinstall its package.'
            ) from error
        return code
    file, _, name = value.rpartition(":")
    if file.endswith(".py"):
        return _in_file(given, locate(given, file), name)
    if ".py" in value or ":" in value:
        raise given.bad(f'"{value}" does not name a file and a class in it. Write it as file.py:Name.')
    raise given.bad(f'there is no {what} "{value}". {suggest(value, installed)}')


def load_game(code: Code) -> Any:
    """The class that the lab plays. For a turn game, that is its adapter."""
    made = code.load()
    return adapted(made) if inspect.isclass(made) and issubclass(made, TurnGame) else made


def locate(given: Given, file: str) -> Path:
    """A user's file, from the folder of the study or the command that names it."""
    try:
        return (given.folder / Path(file.replace("\\", "/")).expanduser()).resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise given.bad(f"{file!r:.80} is not a usable path ({error}). Check it.") from None


def _in_file(given: Given, path: Path, name: str) -> InFile:
    try:
        code = InFile(path, name, read_bytes(path, _MAX_SOURCE))
    except BadInput as error:
        raise given.bad(str(error)) from None
    try:
        module = _module(path, code.source)
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
        raise given.bad(f"{shown(path)}, line {line}: {cause}. Mend the file, so that Python can import it.") from error
    if not hasattr(module, name):
        own = (key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__)
        raise given.bad(f'{shown(path)} defines no "{name}". {suggest(name, own, otherwise="Add that class.")}')
    return code


@cache
def _module(path: Path, source: bytes) -> ModuleType:
    """Named after its content, so that it shadows nothing and an edited file is a new module."""
    module = ModuleType(f"_boardlab_user_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last: it may import its neighbours, and they hide no library
    with redirect_stdout(sys.stderr):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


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
        raise given.bad(f"this {kind.__name__} cannot be copied for the workers ({error}). {fix}") from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file or module.partition(".")[0] == "boardlab":
        return False
    return not any(Path(file).is_relative_to(sysconfig.get_path(part)) for part in ("stdlib", "purelib", "platlib"))
