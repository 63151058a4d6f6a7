"""One game as events. Their text counts players, cards and paths from 1, and their facts from 0."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from boardlab.sim.game import Event
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.pieces import (
    CUBE,
    D20,
    DECOY,
    DUCK,
    ECTOPLASM,
    EFFECTS,
    GNOME,
    LOST_ON_PATH,
    NO_TILE,
    RUNNING,
    SHIELD,
    SIMON,
    WON,
)
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.state import Board, Games, Table, Talk
from boardlab.sim.kernels.arrays import Ints


class Narrator(Chronicle):
    """A chronicle that tells each moment as events. Its block must hold just one game."""

    _before: Board  # as it stood before the card that is being revealed
    _placement: list[int]  # the team's tokens as last told
    _dealt: list[str | None]  # the tile that each path began with
    _spent: list[int]  # the uses of each tile that have been told
    _ectoplasm: set[int]  # the cards that this round's answers have shown to have it
    _shields: dict[int, str]  # by seat, the tile that spares its pawn in this round

    def __init__(self, rules: Rules, tell: Callable[[Event], None]) -> None:
        self._rules, self._tell, self._round = rules, tell, 0
        self._spent = [0] * len(rules.tiles)

    def set_up(self, games: Games) -> None:
        rules, stock = self._rules, games.board.stock
        names, dealt = (list(rules.tiles), stock.dealt) if stock else (list(EFFECTS), games.board.tiles)
        self._dealt = tiles = [None if tile == NO_TILE else names[tile] for tile in _only(dealt)]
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
        self._placement, self._ectoplasm, self._shields = _only(talk.placement), set(), {}
        self._say("guess", f"The team lays {self._tokens(self._placement)}.", placement=self._placement)

    def used(self, games: Games, table: Table, talk: Talk, tile: Ints, target: Ints) -> None:
        effect, name = int(tile[0]), self._tile_spent(games.board, int(tile[0]))
        text, facts = self._use(games.board, talk, effect, int(target[0]))
        title = name.capitalize() if name == EFFECTS[effect] else f"{name[0].upper()}{name[1:]} ({EFFECTS[effect]})"
        self._say(EFFECTS[effect], f"{title}: {text}.", **facts, tile=name)
        self._placement, self._ectoplasm = _only(talk.placement), _ectoplasm(talk)
        self._shields = {
            seat: name for seat in range(self._rules.players) if int(talk.spared[0]) >> seat & 1
        } | self._shields

    def _tile_spent(self, board: Board, effect: int) -> str:
        if board.stock is None:
            return EFFECTS[effect]
        before, self._spent = self._spent, _only(board.stock.spent)
        return next(name for name, was, now in zip(self._rules.tiles, before, self._spent, strict=True) if now > was)

    def _use(self, board: Board, talk: Talk, effect: int, target: int) -> tuple[str, dict[str, int]]:
        """Return what one use of an effect has done, in words and as facts."""
        if effect == DUCK:
            position = int(talk.duck_card[0])
            text = f"the guide shows that card {position + 1} is {_player(target)}'s"
            return text, {"seat": target, "position": position}
        if effect == CUBE:
            swap = int(talk.cube_swap[0])
            answer = "leaves its token" if swap == target else f"swaps its token with card {swap + 1}'s"
            return f"the team points at card {target + 1}, and the guide {answer}", {"position": target, "swap": swap}
        if effect == SIMON:
            right = int(talk.simon_count[0])
            return f"the guide counts {_count(right, 'right token')}", {"right": right}
        if effect == GNOME:
            return f"for this {self._rules.gnome_lasts}, all players but one are enough", {}
        if effect == D20:
            return f"no pawn on path {target + 1} moves in this reveal", {"path": target}
        if effect == DECOY:
            [position] = _ectoplasm(talk) - self._ectoplasm
            return f"the guide shows that card {position + 1} has ectoplasm", {"position": position}
        if effect == SHIELD:
            return f"{_player(target)}'s pawn stays in this reveal", {"seat": target}
        space = int(board.space[target, 0])
        where = f"on space {space}" if space else "in the centre"
        return f"{_player(target)}'s pawn now stands {where}", {"seat": target, "space": space}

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
            self._say(
                "spared", f"{opening} a miss, but the {self._shields[seat]} holds {_player(seat)} in place.", **facts
            )
        else:
            where = "off the end" if space > self._rules.paths[path] else f"to space {space}"
            found = int(self._before.tiles[path, 0])
            tile = (self._dealt[path] if board.stock else EFFECTS[found]) if found != board.tiles[path, 0] else None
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


def _ectoplasm(talk: Talk) -> set[int]:
    return {card for card, token in enumerate(_only(talk.shown)) if token == ECTOPLASM}


def _player(seat: int) -> str:
    return f"P{seat + 1}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
