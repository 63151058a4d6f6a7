"""A class's settings, which are its constructor's parameters."""

import dataclasses
import inspect
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

Model = TypeVar("Model", bound=BaseModel)


def settings_model(made: Any, base: type[Model]) -> type[Model]:
    """Return a strict pydantic model, derived from `base`, with a field for each public parameter of `made`."""
    try:
        annotated = made if dataclasses.is_dataclass(made) else made.__init__
        hints = get_type_hints(annotated, include_extras=True)
    except NameError:  # a name that is imported only for type checkers
        hints = {}
    factories = {
        part.name: part.default_factory()
        for part in (dataclasses.fields(made) if dataclasses.is_dataclass(made) else ())
        if callable(part.default_factory)  # MISSING is not itself in a class that was pickled for a worker
    }
    fields: dict[str, Any] = {
        name: (
            hints.get(name, _like(one.default)),
            factories.get(name, ... if one.default is one.empty else one.default),
        )
        for name, one in inspect.signature(made).parameters.items()
        if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY) and not name.startswith("_")
    }
    config = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True, protected_namespaces=())
    return create_model(made.__name__, __base__=type(base.__name__, (base,), {"model_config": config}), **fields)


def _like(default: object) -> Any:
    """Return the type of a parameter without an annotation, as far as its default tells."""
    return type(default) if type(default) in (bool, float, str) else Any


def identity(value: Any) -> str:
    """Return a key that tells values apart: data by content, and objects by address, since two may print alike."""
    if isinstance(value, dict):
        return identity(list(value.items()))
    if isinstance(value, list | tuple):
        return f"[{','.join(map(identity, value))}]"
    return repr(value) if isinstance(value, str | int | float | None) else f"<{id(value)}>"
