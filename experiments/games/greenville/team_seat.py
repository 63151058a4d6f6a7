"""A person as the team: they lay the tokens, use the tiles and choose the paths, and their rounds are logged."""

import csv
import io
from collections import Counter
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from boardlab.experiments.commands.prompts import Ask, Prompt, Shown, Visitor
from boardlab.experiments.games.greenville.tile_design import DOES
from boardlab.experiments.text.formats import as_csv
from boardlab.experiments.text.numbers import counted
from boardlab.experiments.text.text_file import replace_file
from boardlab.sim.game import Event
from boardlab.sim.greenville.moves import Use
from boardlab.sim.greenville.pieces import CENTRE, CUBE, D20, DUCK, EFFECTS, NO_TILE, SHIELD, STEP_BACK
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.views import GuessView, PathView, View
from boardlab.sim.readers.files import read_text
from boardlab.sim.readers.pictures import thumbnail
from boardlab.sim.readers.tables import MAX_BYTES
from boardlab.sim.rng import Rng

_LOG_START = "Playtest log of Greenville 1989. One person was the team and an agent was the guide.\n\n"
_COLUMNS = ["game", "round", "players", "matched", "group", "objects_used", "won"]
_ON_THE_TABLE = ("story", "card")  # events that the prompt shows as cards
_PICTURE_SIDE = 400


class TeamSeat:
    """The guesser and the tactics of one game, both played by a person. The guide is the study's."""

    peeks = False

    def __init__(self, rules: Rules, visitor: Visitor, ask: Ask) -> None:
        self._rules, self._visitor, self._ask = rules, visitor, ask
        self._events: list[Event] = []
        self._picture = cache(self._picture_of)

    def wrap(self, role: str, agent: Any) -> Any:
        """Return this seat for the team's two roles, and the agent for the guide."""
        return agent if role == "assigner" else self

    def tell(self, event: Event) -> None:
        """Keep an event. Before a further round begins, log the last one and show how it went."""
        if event.kind == "guide" and event.round > 1:
            self._log_round()
            self._ask(self._prompt(self._score(), choices=["Next round"]))
        self._events.append(event)

    def ending(self) -> Prompt:
        """Log the last round, and return it with the game's result."""
        self._log_round()
        return self._prompt(f"{self._events[-1].text} {self._score()}")

    def guess(self, view: View, rng: Rng) -> np.ndarray:
        """Ask for the first placement."""
        question = f"Round {view.round}: which card has the guide given to each story?"
        return np.array([self._ask(self._prompt(question, view, laid=[None] * view.players))])

    def revise(self, view: GuessView, rng: Rng) -> np.ndarray:
        """Ask for the placement after the guide's answer."""
        question = f"{self._events[-1].text} You may move your tokens."
        return np.array([self._ask(self._prompt(question, view, laid=view.placement[0].tolist()))])

    def use_object(self, view: GuessView, rng: Rng) -> Use:
        """Ask which tile to use, if any."""
        players = [f" on P{seat + 1}" for seat in range(view.players)]
        targets = dict.fromkeys((DUCK, SHIELD, STEP_BACK), players) | {
            CUBE: [f" on card {place + 1}" for place in range(view.table_size)],
            D20: [f" on path {path + 1}" for path in range(len(self._rules.paths))],
        }
        uses = {"Use no tile, and reveal the cards": Use(NO_TILE)}
        for effect in np.flatnonzero(view.usable[0]).tolist():
            name = " or the ".join(held for held in self._held() if self._rules.tiles[held].effect == effect)
            for target, words in enumerate(targets.get(effect, [""])):
                uses[f"Use the {name}{words}"] = Use(effect, target)
        [choice] = self._ask(self._prompt("Do you use a tile?", view, choices=list(uses)))
        return list(uses.values())[choice]

    def choose_path(self, view: PathView, rng: Rng) -> int:
        """Ask which path a pawn takes from the centre."""
        question = f"Card {view.position + 1} is a miss. Which path does P{view.seat[0] + 1} take?"
        [choice] = self._ask(self._prompt(question, view, choices=self._paths(view)))
        return choice

    def _round(self, *kinds: str) -> list[Event]:
        """Return the latest round's events of these kinds."""
        return [event for event in self._events if event.round == self._events[-1].round and event.kind in kinds]

    def _prompt(self, question: str, view: View | None = None, **asked: Any) -> Prompt:
        """Return the table as the team knows it. Without a view the round is over, and the guide's tokens show."""
        deck, now = self._rules.deck, self._events[-1].round
        laid = self._round("guess", "revise")
        cards = []
        for place, card in enumerate(event.facts["card"] for event in self._round("card")):
            notes = [f"Your token: {_token(laid[-1], place)}."] if laid and "laid" not in asked else []
            if view is None or (isinstance(view, PathView) and place <= view.position):
                notes.append(f"The guide's: {_token(self._round('assign')[0], place)}.")
            title = f"Card {place + 1}: {deck.names[card]}"
            cards.append(Shown(title, deck.texts[card], self._picture(card), " ".join(notes)))
        told = [
            f"Round {event.round}: {event.text}" if event.kind == "guide" else event.text
            for event in self._events
            if event.kind not in _ON_THE_TABLE
            and not (view is not None and event.kind == "assign" and event.round == now)
        ]
        board = "" if view is None else self._board(view)
        return Prompt(question, told, board, stories=list(map(self._story, self._round("story"))), cards=cards, **asked)

    def _story(self, event: Event) -> Shown:
        deck, card, other = self._rules.deck, event.facts["card"], event.facts["intent"]
        leaning = f'The story leans {self._rules.intent:.0%} toward "{deck.names[other]}". {deck.texts[other]}'
        title = f"P{event.facts['seat'] + 1}: {deck.names[card]}"
        return Shown(title, deck.texts[card], self._picture(card), leaning.strip() if self._rules.intent else "")

    def _picture_of(self, card: int) -> bytes:
        pictures = self._rules.deck.pictures
        return thumbnail(pictures[card], _PICTURE_SIDE, quality=85) if pictures else b""

    def _paths(self, view: View) -> list[str]:
        paths, dealt = [], [event.facts["tile"] for event in self._events if event.kind == "path"]
        for path, (length, space) in enumerate(zip(self._rules.paths, self._rules.object_spaces, strict=True)):
            lying = "" if view.tiles[0, path] == NO_TILE else f", with the {dealt[path]} on space {space}"
            paths.append(f"Path {path + 1}: {counted(length, 'space')}{lying}")
        return paths

    def _board(self, view: View) -> str:
        lines = []
        for seat in range(view.players):
            path, space, lives = (int(one[0, seat]) for one in (view.path, view.space, view.lives))
            pawn = "in the centre" if path == CENTRE else f"on space {space} of path {path + 1}"
            risk = "" if path == CENTRE else f", and loses with {counted(lives, 'more move')}"
            lines.append(
                f"P{seat + 1} has {view.cards[0, seat]} of {self._rules.cards_to_win} cards. The pawn is {pawn}{risk}."
            )
        for name, uses in self._held().items():
            lines.append(
                f"You hold the {name}, with {counted(uses, 'use')}: {DOES[EFFECTS[self._rules.tiles[name].effect]]}"
            )
        return "\n".join([*lines, *self._paths(view)])

    def _held(self) -> Counter[str]:
        """Return the uses that are left of each tile that the team has, by its name. A view knows only effects."""
        held = Counter[str]()
        for event in self._events:
            if event.kind in ("start", "miss") and (name := event.facts["tile"]):
                held[name] += self._rules.tiles[name].uses
            elif event.kind in EFFECTS:
                held[event.facts["tile"]] -= 1
        return +held

    def _matched(self) -> int:
        """Count the latest round's right tokens on the whole table, also where the game ended in mid-reveal."""
        secret, guess = (
            event.facts["placement"] for event in (self._round("assign")[0], self._round("guess", "revise")[-1])
        )
        return sum(one == other for one, other in zip(secret, guess, strict=True))

    def _score(self) -> str:
        return f"In round {self._events[-1].round}, {self._matched()} of your {self._rules.players} tokens lay right."

    def _log_round(self) -> None:
        """Add the latest round to the log, unless that has it from an earlier playing of this game."""
        if (path := self._visitor.log) is None:
            return
        last, game = self._events[-1], self._visitor.game
        text = read_text(path, MAX_BYTES) if path.exists() else f"{_LOG_START}{','.join(_COLUMNS)}\n"
        if any(cells[:2] == [str(game), str(last.round)] for cells in csv.reader(io.StringIO(text))):
            return
        used = "; ".join(event.facts["tile"] for event in self._round(*EFFECTS))
        won = {"won": "yes", "lost": "no"}.get(last.kind, "")
        row = [game, last.round, self._rules.players, self._matched(), self._visitor.name, used, won]
        line = as_csv(pd.DataFrame([row], columns=_COLUMNS)).partition("\n")[2]
        replace_file(path, f"{text.rstrip()}\n{line}".encode())


def _token(event: Event, place: int) -> str:
    placement: list[int] = event.facts["placement"]
    return f"P{placement.index(place) + 1}" if place in placement else "ectoplasm"
