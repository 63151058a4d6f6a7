"""Checking settings with pydantic, and turning its findings into one plain message."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import as_toml
from boardlab.sim.errors import BadInput, as_sentence, suggest
from boardlab.sim.game import SettingsClash

Model = TypeVar("Model", bound=BaseModel)

_WANTED = {
    "int_type": "is not a whole number",
    "float_type": "is not a number",
    "finite_number": "is not a number",
    "bool_type": "is not true or false",
    "string_type": "is not text",
    "tuple_type": "is not a list",
    "list_type": "is not a list",
    "greater_than_equal": "is out of range",
    "less_than_equal": "is out of range",
    "too_short": "is too short",
    "too_long": "is too long",
}


def check(model: type[Model], settings: Mapping[str, Given], owner: Given) -> Model:
    """Validate settings against a model, and return its instance. `owner` is named if no single value is to blame.

    A dotted key is a part of a table that is given whole too. It serves only to name a place.
    """
    values = {key: _as_declared(given.value, model, key) for key, given in settings.items() if "." not in key}
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _explain(model, settings, owner, error.errors()[0]) from None


def check_alone(model: type[BaseModel], key: str, given: Given) -> None:
    """Check one value's type and range, whatever the other settings are."""
    try:
        model.model_validate({key: _as_declared(given.value, model, key)})
    except ValidationError as error:
        for finding in error.errors():
            if finding["loc"][:1] == (key,):
                raise _explain(model, {key: given}, given, finding) from None


def blame(clash: SettingsClash, settings: Mapping[str, Given], owner: Given) -> BadInput:
    """Return a clash as an error at the first of its keys that the user gave, or else at `owner`."""
    return next((settings[key] for key in clash.keys if key in settings), owner).caused(clash)


def _as_declared(value: Any, model: type[BaseModel], key: str) -> Any:
    """Turn lists into tuples where the model declares those: TOML has only lists, which strict checking refuses."""
    return (
        _tuples(value)
        if isinstance(value, list) and "tuple" in str(model.model_fields[key].annotation).lower()
        else value
    )


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _explain(
    model: type[BaseModel], settings: Mapping[str, Given], owner: Given, finding: Mapping[str, Any]
) -> BadInput:
    raised = finding.get("ctx", {}).get("error")
    if isinstance(raised, SettingsClash):
        return blame(raised, settings, owner)
    key, kind, value = str(finding["loc"][0]) if finding["loc"] else "", finding["type"], finding["input"]
    if kind == "missing":
        return owner.bad(f'the setting "{key}" has no default.', "Give it a value.")
    given = settings.get(key, owner)
    if isinstance(raised, BadInput):
        return given.caused(raised)
    if raised or key not in settings:  # a user's own check, in their words
        return given.bad(as_sentence(raised or finding["msg"]), "Give it another value.")
    shown = as_toml(value)[:60]
    if kind == "literal_error" and "," in str(value):
        return given.bad(f"{shown} is one text.", "Write a list in brackets, with an item for each name.")
    if kind == "literal_error":
        choices = finding["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return given.bad(f"{shown} is not a choice.", suggest(str(value), choices))
    about = model.model_fields[key].description
    fix = f"{key}: {about}." if about else f"{finding['msg']}."
    swept = "[sweep]" in given.place or "--vary" in given.place
    if kind in ("tuple_type", "list_type"):
        fix = "A list is swept as a list of lists, such as [[1, 2], [3, 4]]." if swept else "Use [brackets]."
        fix += f" {key}: {about}." if about and not swept else ""
    elif isinstance(given.value, list) and len(finding["loc"]) == 1 and kind.endswith("_type") and not swept:
        fix = "To try several values, put the key under [sweep], or use --vary."
    elif isinstance(value, str) and value.replace(".", "", 1).isdigit():
        fix = "Write the number without quotes."
    return given.bad(f"{shown} {_WANTED.get(kind, 'is not allowed')}.", fix)
