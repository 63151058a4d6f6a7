"""One game as events. Their text counts players, cards and paths from 1, and their facts from 0."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from boardlab.sim.game import Event
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.pieces import (
    CUBE,
    D20,
    DUCK,
    ECTOPLASM,
    GNOME,
    LOST_ON_PATH,
    NO_TILE,
    RUNNING,
    SIMON,
    TILES,
    WON,
)
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.state import Board, Games, Table, Talk
from boardlab.sim.kernels.arrays import Ints


class Narrator(Chronicle):
    """A chronicle that tells each moment as events. Its block must hold just one game."""

    _before: Board  # as it stood before the card that is being revealed
    _placement: list[int]  # the team's tokens as last told

    def __init__(self, rules: Rules, tell: Callable[[Event], None]) -> None:
        self._rules, self._tell, self._round = rules, tell, 0

    def set_up(self, games: Games) -> None:
        rules = self._rules
        tiles = [None if tile == NO_TILE else TILES[tile] for tile in _only(games.board.tiles)]
        for path, (length, space, tile) in enumerate(zip(rules.paths, rules.object_spaces, tiles, strict=True)):
            lying = f", with the {tile} on space {space}" if tile else ""
            text = f"Path {path + 1} has {_count(length, 'space')}{lying}."
            self._say("path", text, path=path, length=length, tile=tile)
        for tile in rules.starting_objects:
            self._say("start", f"The team starts with the {tile}.", tile=tile)

    def laid_out(self, games: Games, table: Table) -> None:
        self._round, deck = table.round, self._rules.deck
        guide = (int(games.board.first_guide[0]) + table.round - 1) % self._rules.players
        self._say("guide", f"{_player(guide)} is the guide.", seat=guide)
        stories = zip(_only(table.stories.card), _only(table.stories.intent), strict=True)
        for seat, (card, intent) in enumerate(stories):
            leaning = f", leaning toward {self._scene(intent)}" if self._rules.intent else ""
            text = f"{_player(seat)} tells of {self._scene(card)}{leaning}."
            self._say("story", text, seat=seat, card=card, intent=intent)
        for position, card in enumerate(_only(table.cards)):
            text = f"Card {position + 1} is {self._scene(card)}. {deck.texts[card]}".rstrip()
            self._say("card", text, position=position, card=card)

    def assigned(self, games: Games, table: Table, secret: Ints) -> None:
        placement = _only(secret)
        self._say("assign", f"In secret the guide lays {self._tokens(placement)}.", placement=placement)

    def guessed(self, games: Games, table: Table, talk: Talk) -> None:
        self._placement = _only(talk.placement)
        self._say("guess", f"The team lays {self._tokens(self._placement)}.", placement=self._placement)

    def used(self, games: Games, table: Table, talk: Talk, tile: Ints) -> None:
        self._placement = _only(talk.placement)
        if tile[0] == DUCK:
            seat, position = int(talk.duck_character[0]), int(talk.duck_card[0])
            text = f"Duck: the guide shows that card {position + 1} is {_player(seat)}'s."
            self._say("duck", text, seat=seat, position=position)
        elif tile[0] == CUBE:
            position, swap = int(talk.cube_card[0]), int(talk.cube_swap[0])
            answer = "leaves its token" if swap == position else f"swaps its token with card {swap + 1}'s"
            text = f"Cube: the team points at card {position + 1}, and the guide {answer}."
            self._say("cube", text, position=position, swap=swap)
        elif tile[0] == SIMON:
            right = int(talk.simon_count[0])
            self._say("simon", f"Simon: the guide counts {_count(right, 'right token')}.", right=right)
        elif tile[0] == GNOME:
            self._say("gnome", f"Gnome: for this {self._rules.gnome_lasts}, all players but one are enough.")
        elif tile[0] == D20:
            path = int(talk.shield[0])
            self._say("d20", f"D20: no pawn on path {path + 1} moves in this reveal.", path=path)

    def revised(self, games: Games, table: Table, talk: Talk) -> None:
        placement = _only(talk.placement)
        moved = placement != self._placement
        text = f"The team now lays {self._tokens(placement)}." if moved else "The team leaves its tokens."
        self._say("revise", text, placement=placement)

    def before_card(self, games: Games) -> None:
        self._before = deepcopy(games.board)

    def after_card(self, games: Games, table: Table, talk: Talk, position: int) -> None:
        if self._before.ending[0] != RUNNING:
            return
        board, placement, card = games.board, _only(talk.placement), int(table.cards[position, 0])
        opening = f"Card {position + 1}, {self._scene(card)}:"
        if position not in placement:
            self._say("discard", f"{opening} ectoplasm, so it leaves the game.", position=position, card=card)
            return
        seat = placement.index(position)
        facts = {"position": position, "card": card, "seat": seat}
        path, space = int(board.path[seat, 0]), int(board.space[seat, 0])
        if talk.revealed[position, 0] == seat:
            text = f"{opening} a match. {_player(seat)} has {board.cards[seat, 0]} cards."
            self._say("match", text, **facts)
        elif space == self._before.space[seat, 0]:
            self._say("spared", f"{opening} a miss, but the d20 holds {_player(seat)} in place.", **facts)
        else:
            where = "off the end" if space > self._rules.paths[path] else f"to space {space}"
            found = int(self._before.tiles[path, 0])
            tile = TILES[found] if found != board.tiles[path, 0] else None
            taking = f", and takes the {tile}" if tile else ""
            text = f"{opening} a miss. {_player(seat)} moves {where} of path {path + 1}{taking}."
            self._say("miss", text, path=path, space=space, tile=tile, **facts)

    def round_over(self, games: Games, talk: Talk) -> None:
        board, ending = games.board, games.board.ending[0]
        cards, spaces = _only(board.cards), _only(board.space)
        text = f"Cards held: {_listed(cards)}. Moves made: {_listed(spaces)}."
        self._say("standing", text, cards=cards, spaces=spaces, paths=_only(board.path))
        rounds = _count(self._round, "round")
        if ending == WON:
            goal = self._rules.cards_to_win
            who = "every player has" if min(cards) >= goal else "with the gnome, all but one have"
            self._say("won", f"Won after {rounds}: {who} at least {goal} cards.", rounds=self._round)
        elif ending == LOST_ON_PATH:
            self._say("lost", f"Lost after {rounds}: a pawn ran out of path.", rounds=self._round, reason="path")
        elif ending != RUNNING:
            self._say("lost", f"Lost after {rounds}: the deck ran out.", rounds=self._round, reason="deck")

    def _say(self, kind: str, text: str, **facts: Any) -> None:
        self._tell(Event(self._round, kind, text, facts))

    def _scene(self, card: int) -> str:
        return f'"{self._rules.deck.names[card]}"'

    def _tokens(self, placement: list[int]) -> str:
        """List the tokens card by card, as in `P2, ectoplasm, P1`."""
        on_card = {position: seat for seat, position in enumerate(placement)}
        tokens = (on_card.get(position, ECTOPLASM) for position in range(self._rules.table_size))
        return _listed("ectoplasm" if token == ECTOPLASM else _player(token) for token in tokens)


def _only(state: Ints) -> list[int]:
    return [int(value) for value in state[:, 0]]


def _player(seat: int) -> str:
    return f"P{seat + 1}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
