"""Names that load at first use, so that `boardlab --help` needs no numerical library."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_names(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """Return a `__getattr__` for `package` that imports each name at first use, from its module in `modules`.

    A name whose module is `package.name` stands for that module itself.
    """

    def find(name: str) -> Any:
        """Import the name's module, and return what the name stands for."""
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(modules[name])
        return module if modules[name] == f"{package}.{name}" else getattr(module, name)

    return find
