"""The names under which a diagnosis counts Ark Nova's moves."""

from boardlab.sim.ark_nova.state import Game
from boardlab.sim.ark_nova.terms import Move
from boardlab.sim.ark_nova.words import card_name

_BY_VERB = {
    "act": "{} action",
    "pass": "an X token in place of an action",
    "upgrade": "upgrade {}",
    "task": "association: {}",
    "donate": "donation",
    "snap": "snapping",
    "build": "build {}",
    "partner": "partner zoo in {}",
}
_PLAYING = ("play-animal", "sponsor")


def choice_name(game: Game, move: Move) -> str:
    """Return a move's name, or "" for a step of bookkeeping, such as where a building goes."""
    verb = move[0]
    if verb.startswith("card") and game.stack[-1][1][0][0] in _PLAYING:
        return f"play {card_name(game, move[1])}"
    return _BY_VERB.get(verb, "").format(*move[1:])
