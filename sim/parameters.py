"""A class's settings, which are its constructor's parameters."""

import dataclasses
import inspect
import sys
from contextlib import suppress
from types import SimpleNamespace, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

Model = TypeVar("Model", bound=BaseModel)

# What an annotation raises when it uses a name, a submodule or a generic that only type checkers know.
_UNRESOLVED = (NameError, AttributeError, TypeError)

# From Python 3.14 on, reading annotations evaluates them. These options leave unknown names standing.
if sys.version_info >= (3, 14):
    from annotationlib import Format

    _SIGNATURE_OPTIONS: dict[str, Any] = {"annotation_format": Format.FORWARDREF}
    _ANNOTATION_OPTIONS: dict[str, Any] = {"format": Format.FORWARDREF}
else:
    _SIGNATURE_OPTIONS: dict[str, Any] = {}
    _ANNOTATION_OPTIONS: dict[str, Any] = {}


def parameters_of(function: Any) -> dict[str, inspect.Parameter]:
    """Return the parameters of a function or of a class's constructor, even if an annotation cannot be resolved."""
    return dict(inspect.signature(function, **_SIGNATURE_OPTIONS).parameters)


def annotations_of(owner: Any) -> dict[str, Any]:
    """Return the annotations of a function, or those in a class's own body, even if one cannot be resolved."""
    return inspect.get_annotations(owner, **_ANNOTATION_OPTIONS)


def settings_model(made: Any, base: type[Model]) -> type[Model]:
    """Return a strict pydantic model, derived from `base`, with a field for each public parameter of `made`."""
    hints = type_hints(made)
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
        for name, one in parameters_of(made).items()
        if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY) and not name.startswith("_")
    }
    config = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True, protected_namespaces=())
    return create_model(made.__name__, __base__=type(base.__name__, (base,), {"model_config": config}), **fields)


def type_hints(made: Any) -> dict[str, Any]:
    """Return the types of the constructor's parameters by name, without those that cannot be resolved."""
    annotated = made if dataclasses.is_dataclass(made) else made.__init__
    with suppress(*_UNRESOLVED):
        return get_type_hints(annotated, include_extras=True)
    hints = _resolvable_hints(annotated)
    try:
        parameters = inspect.signature(made).parameters
    except _UNRESOLVED:  # a deferred annotation
        return hints
    # The unknown name is in an annotation that is text. Stored studies give such a class whatever its defaults
    # allow, so a type counts only where it refuses none of that.
    return {name: hints[name] for name, one in parameters.items() if _includes(hints.get(name), _like(one.default))}


def _resolvable_hints(annotated: Any) -> dict[str, Any]:
    """Resolve the annotations of a function, or of a class and its bases, one by one. Leave out those that fail."""
    hints: dict[str, Any] = {}
    for owner in reversed(annotated.__mro__) if inspect.isclass(annotated) else [inspect.unwrap(annotated)]:
        if inspect.isclass(owner):
            names = {**vars(owner), **getattr(sys.modules.get(owner.__module__), "__dict__", {})}
        else:
            names = getattr(owner, "__globals__", {})
        for name, annotation in annotations_of(owner).items():
            try:
                hints |= get_type_hints(SimpleNamespace(__annotations__={name: annotation}), names, include_extras=True)
            except _UNRESOLVED:
                hints.pop(name, None)  # a base's type for a field that is declared anew
    return hints


def _includes(hint: Any, kind: Any) -> bool:
    """Return whether `hint` is a union that has `kind` as a member."""
    return get_origin(hint) in (Union, UnionType) and kind in get_args(hint)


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
