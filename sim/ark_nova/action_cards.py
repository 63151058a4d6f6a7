"""Action cards by name: a printed one such as "build-3", or a homemade one such as "build+appeal:1"."""

import re
from functools import cache
from typing import NamedTuple

from boardlab.sim.ark_nova.terms import ACTIONS, ALTERNATIVES, Pending
from boardlab.sim.errors import BadInput, suggest

GAINS = ("money", "appeal", "reputation", "conservation", "x-token")
_MOST_GAINED = 20


class ActionCard(NamedTuple):
    """An action card as its name describes it: its action, its variant and any homemade gains."""

    action: str
    variant: int  # 0 is the standard card
    gains: tuple[Pending, ...]  # after each use


@cache
def action_card(name: str) -> ActionCard:
    """Return the action card of this name, or raise `BadInput` that says how to mend the name."""
    printed, *additions = (part.strip() for part in name.lower().split("+"))
    if printed not in (*ALTERNATIVES, *ACTIONS):
        fix = suggest(printed, (*ALTERNATIVES, *ACTIONS), 'Write it like "build-3".')
        raise BadInput(f'"{printed[:40]}" is no action card.', fix)
    action, _, variant = printed.partition("-")
    return ActionCard(action, int(variant or 0), tuple(map(_gain, additions)))


def _gain(text: str) -> Pending:
    found = re.fullmatch(r"([a-z-]+) *: *([0-9]{1,2})", text)
    if not found or found[1] not in GAINS or not 1 <= int(found[2]) <= _MOST_GAINED:
        fix = f'Write it like "build+appeal:1", with 1 to {_MOST_GAINED} of one of these: {", ".join(GAINS)}'
        raise BadInput(f'"{text[:40]}" is no gain with its amount.', f"{fix}.")
    return found[1], int(found[2])
