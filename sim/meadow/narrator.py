"""One game told as events. It looks on before and after each step, also those that leave no choice."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from boardlab.sim.batch.seat import Seat
from boardlab.sim.game import Event
from boardlab.sim.kernels.records import copied
from boardlab.sim.meadow import pieces
from boardlab.sim.meadow.cards import Need
from boardlab.sim.meadow.engine import ask
from boardlab.sim.meadow.games import FINISHED, Games, asked_at
from boardlab.sim.meadow.pieces import DECKS, KINDS, NO_CARD, NUMBER, PASS, REACH, ROVER, SPOT, TOKEN, WILD
from boardlab.sim.meadow.scoring import win_shares
from boardlab.sim.meadow.turn import NO_OPTION

_Told = Iterator[tuple[str, str, dict[str, Any]]]  # kind, text, facts
_ACTIONS = {1: "take any market card", 2: "gain roads", 3: "look at three cards", 4: "play up to two cards"}


def play_aloud(games: Games, seats: Sequence[Seat], tell: Callable[[Event], None]) -> None:
    """Play a game to its end, and tell each step as events. `games` must be one game, made with `pause`."""
    narrator, row = _Narrator(games), np.zeros(1, np.int64)
    for kind, text, facts in narrator.opening():
        tell(Event(0, kind, text, facts))
    while (moment := games.earliest()) != FINISHED:
        before = copied(games.states)[0]
        legal = np.flatnonzero(before["question"]["legal"])
        if len(legal) > 1 or asked_at(moment)[0] == pieces.PLACE:
            option = int(ask(games, row, seats, moment)[0])
        else:
            option = int(legal[0]) if len(legal) else NO_OPTION
        games.act(row, np.array([option], np.int32))
        for kind, text, facts in narrator.step(before, option):
            tell(Event(int(before["table"]["round"]), kind, text, facts))
        if narrator.table["round"] > before["table"]["round"]:
            tell(Event(int(narrator.table["round"]), *narrator.market()))


def notch_name(notch: int) -> str:
    """Return where a notch lies in words, such as "left of row 2"."""
    side, place = divmod(notch, 4)
    return [f"left of row {place + 1}", f"below column {place + 1}", f"right of row {4 - place}"][side]


class _Narrator:
    """A teller of one game, which describes each step as a kind of event, a text and facts."""

    def __init__(self, games: Games) -> None:
        self.rules, self.deck = games.rules, games.rules.deck
        self.state: Any = games.states[0]  # it follows the game
        self.table = self.state["table"]

    def opening(self) -> _Told:
        """Yield the events of the set-up: the start player, the goals, the market and any dealt hands."""
        first = int(self.table["first"]) + 1
        if self.rules.players > 1:
            yield "start", f"Seat {first} is the start player.", {"seat": first}
        if goals := [self.deck.symbols[goal] for goal in self.table["goals"][: self.rules.goals]]:
            yield "goals", f"The goals, round the ring: {', '.join(goals)}.", {"goals": goals}
        yield self.market()
        for seat in range(self.rules.players):
            if hand := self._hand(self.state, seat):
                yield "deal", f"Seat {seat + 1} is dealt {self._listed(hand)}.", self._facts(seat, hand)

    def market(self) -> tuple[str, str, dict[str, Any]]:
        """Return the event that lists the market's cards, row by row."""
        rows = [[self._name(card) for card in row] for row in self.table["market"].reshape(4, 4)]
        return "market", f"The market, row by row: {'; '.join(', '.join(row) for row in rows)}.", {"market": rows}

    def step(self, before: Any, option: int) -> _Told:
        """Yield the events of the step in which `option` led from the state `before` to the present one."""
        decision, seat = int(before["question"]["decision"]), int(before["question"]["seat"])
        who, held = f"Seat {seat + 1}", self._hand(before, seat)
        gained = self._hand(self.state, seat)[len(held) :]
        if decision == pieces.DRAFT:
            text = f"{who} drafts row {option + 1} and an N card: {self._listed(gained)}."
            yield "draft", text, self._facts(seat, gained)
        elif decision == pieces.PLACE:
            yield self._placing(before, seat, option, gained)
        elif decision == pieces.TAKE:
            yield "take", f"{who} takes {self._listed(gained)}.", self._facts(seat, gained)
        elif decision == pieces.KEEP:
            looked = [int(card) for card in before["question"]["looked"] if card != NO_CARD]
            text = f"{who} sees {', '.join(map(self._name, looked))} of deck {DECKS[self.deck.cards[looked[0]].deck]}"
            yield "keep", f"{text}, and keeps {self._listed(gained)}.", self._facts(seat, gained)
        elif decision == pieces.DISCARD:
            yield "discard", f"{who} discards {self._name(held[option - 1])}.", self._facts(seat, [held[option - 1]])
        elif decision == pieces.CLAIM and option != PASS:
            yield self._claim(seat, option - 1)
        elif decision in (pieces.ROVER_DRAFT, pieces.ROVER_TURN):
            yield self._rover(before, decision)
        elif decision == pieces.ROUND_END:
            yield from self._round_end(before)
        if decision <= pieces.END and self.table["areas"][seat]["cards"] > before["table"]["areas"][seat]["cards"]:
            yield self._laying(seat, decision, option)

    def _placing(self, before: Any, seat: int, option: int, gained: list[int]) -> tuple[str, str, dict[str, Any]]:
        spot, number, wild = int(SPOT[option]), int(NUMBER[option]), TOKEN[option] == WILD
        token = f"token {number}" if not wild else '"?"' if spot == pieces.BENCH else f'"?" as a {number}'
        if spot < pieces.NOTCHES:
            did = f"{notch_name(spot)}, and takes {self._listed(gained)}"
        elif spot == pieces.BENCH:
            did = "on a bench"
        elif not seat and number in self.rules.denied:
            did = "at the campfire, and is denied its action"
        elif number == pieces.TWO_ROADS:
            roads = int(before["table"]["roads"] - self.table["roads"])
            did = f"at the campfire, and gains {roads} road{'' if roads == 1 else 's'}"
        else:
            did = f"at the campfire, to {_ACTIONS[number]}"
        facts = self._facts(seat, gained) | {"spot": spot, "number": number, "wild": bool(wild)}
        return "place", f"Seat {seat + 1} puts {token} {did}.", facts

    def _laying(self, seat: int, decision: int, option: int) -> tuple[str, str, dict[str, Any]]:
        area = self.table["areas"][seat]
        card, score = int(area["played"][area["cards"] - 1]), int(area["tableau"]["score"])
        facts = self._facts(seat, [card]) | {"score": score}
        if decision == pieces.SIDE:
            return "side", f"Seat {seat + 1} starts with {self._listed([card])}.", facts
        where = {pieces.COLUMN: f" on column {option + 1}", pieces.END: f" at the {'right' if option else 'left'} end"}
        return "play", f"Seat {seat + 1} plays {self._name(card)}{where.get(decision, '')}. Score: {score}.", facts

    def _claim(self, seat: int, space: int) -> tuple[str, str, dict[str, Any]]:
        tableau = self.table["areas"][seat]["tableau"]
        pair = [self.deck.symbols[self.table["goals"][at % self.rules.goals]] for at in (space, space + 1)]
        points, score = self.rules.bonuses[tableau["bonuses"] - 1], int(tableau["score"])
        text = f"Seat {seat + 1} claims the goal of {' and '.join(pair)} for {points}. Score: {score}."
        return "claim", text, {"seat": seat + 1, "symbols": pair, "points": points, "score": score}

    def _rover(self, before: Any, decision: int) -> tuple[str, str, dict[str, Any]]:
        area, (side, token) = self.table["areas"][ROVER], divmod(int(self.table["rover_token"]), 5)
        cards = area["played"][before["table"]["areas"][ROVER]["cards"] : area["cards"]].tolist()
        facts = {"cards": list(map(self._name, cards)), "score": int(area["tableau"]["score"])}
        taken = f"{', '.join(map(self._name, cards)) or 'nothing'}. Score: {facts['score']}."
        if decision == pieces.ROVER_DRAFT:
            return "rover", f"Rover takes the top row and an N card: {taken}", facts
        if token == WILD:
            did = "takes a campfire notch" if before["table"]["campfire"] else "finds no free campfire notch"
            return "rover", f'Rover reveals a "?", which {did}.', facts
        notch = int(self.table["notches"] ^ before["table"]["notches"]).bit_length() - 1
        facts |= {"side": side, "number": token + 1, "spot": notch, "slot": int(REACH[notch, token])}
        return "rover", f"Rover puts a {token + 1} {notch_name(notch)}, and takes {taken}", facts

    def _round_end(self, before: Any) -> _Told:
        number = int(before["table"]["round"])
        if number == self.rules.hourglass:
            yield "hourglass", "The hourglass turns: N takes the place of S, and the market is dealt anew.", {}
        elif number in self.rules.refresh:
            yield "refresh", "A row of the market is replaced.", {}
        if number < self.rules.rounds:
            return
        players, areas = self.rules.players, self.table["areas"][None, : max(self.rules.players, ROVER + 1)]
        scores = areas["tableau"]["score"]
        for seat, area in enumerate(areas[0, :players]):
            tableau, count = area["tableau"], int(area["discoveries"])
            shown = list(zip(tableau["ground"], tableau["top"], strict=True))[: tableau["columns"]]
            symbols = list(enumerate(self.deck.symbols))
            columns = ["+".join(name for part in parts for at, name in symbols if part >> at & 1) for parts in shown]
            text = f"Seat {seat + 1} has {scores[0, seat]} points and {count} discover{'y' if count == 1 else 'ies'}."
            facts = {"seat": seat + 1, "score": int(scores[0, seat]), "columns": columns}
            yield "score", f"{text} Its columns show {', '.join(columns)}.", facts
        winners = (np.flatnonzero(win_shares(scores, areas["discoveries"], players)[0]) + 1).tolist()
        if players == 1:
            text = f"Rover has {scores[0, ROVER]} points, so the game is {'won' if winners else 'lost'}."
        else:
            text = (
                f"Seat {winners[0]} wins."
                if len(winners) == 1
                else f"Seats {', '.join(map(str, winners))} share the win."
            )
        yield "end", text, {"winners": winners}

    def _hand(self, state: Any, seat: int) -> list[int]:
        cards: list[int] = state["hands"][seat]["cards"][: state["hands"][seat]["size"]].tolist()
        return cards

    def _facts(self, seat: int, cards: list[int]) -> dict[str, Any]:
        return {"seat": seat + 1, "cards": list(map(self._name, cards))}

    def _name(self, card: int) -> str:
        return "nothing" if card == NO_CARD else self.deck.cards[card].name

    def _listed(self, cards: list[int]) -> str:
        return ", ".join(map(self._described, cards)) or "nothing"

    def _described(self, number: int) -> str:
        card, symbols = self.deck.cards[number], self.deck.symbols
        parts = []
        if card.kind != pieces.OBSERVATION:
            parts.append(KINDS[card.kind])
        if card.points:
            parts.append("1 point" if card.points == 1 else f"{card.points} points")
        if card.needs:
            parts.append(f"needs {' + '.join(map(self._need, card.needs))}")
        if gives := card.ground + card.gives:
            parts.append(f"gives {' + '.join(symbols[one] for one in gives)}")
        return f"{card.name} ({'; '.join(parts)})"

    def _need(self, need: Need) -> str:
        return "/".join(("next to " if side.beside else "") + self.deck.symbols[side.symbol] for side in need)
