"""Libraries that only an extra installs."""

from importlib import import_module
from typing import Any

from boardlab.sim.errors import BadInput


def needed(module: str, extra: str, purpose: str) -> Any:
    """Import and return an optional module, or raise `BadInput` that says which extra `purpose` needs."""
    try:
        return import_module(module)
    except ImportError:
        raise BadInput(
            f"{purpose} needs the {extra} extra.", f'''In boardlab's folder, run: pip install ".[{extra}]"'''
        ) from None
