"""The final scoring cards in a hand, and the final scoring."""

from boardlab.sim.ark_nova import tracks
from boardlab.sim.ark_nova.counts import amount_of
from boardlab.sim.ark_nova.drawing import again, cards
from boardlab.sim.ark_nova.effects import effect
from boardlab.sim.ark_nova.gains import gain_appeal
from boardlab.sim.ark_nova.state import Game, Zoo, without
from boardlab.sim.ark_nova.terms import Move, Pending

#: It goes by the appeal that all else has left.
_LAST = "zoos with more appeal"


def draw_finals(game: Game, zoo: Zoo, count: int) -> int:
    """Draw up to `count` final scoring cards for the zoo, and return how many it got."""
    drawn = [game.final_deck.pop() for _ in range(min(count, len(game.final_deck)))]
    game.finals[zoo.seat] += tuple(drawn)
    return len(drawn)


@effect("resistance")
def resist(game: Game, zoo: Zoo) -> None:
    """Draw two final scoring cards, and queue the discard of one of them. If only one is left, it is kept."""
    if draw_finals(game, zoo, 2) == 2:
        game.push(zoo, ("discard-final", 1, 2))


@effect("adapt")
def adapt(game: Game, zoo: Zoo, count: int) -> None:
    """Draw `count` final scoring cards, and queue as many discards from among all that the player holds."""
    if drawn := draw_finals(game, zoo, count):
        game.push(zoo, ("discard-final", drawn, 0))


@effect("discard-final", "discards {}", lambda game, zoo, _, among: cards(game.finals[zoo.seat][-among:]))
def discard_final(game: Game, zoo: Zoo, move: Move, count: int, among: int) -> None:
    """Put one of `count` final scoring cards under its deck. With `among`, only that many newest can be chosen."""
    game.finals[zoo.seat] = without(game.finals[zoo.seat], move[1])
    game.final_deck.insert(0, move[1])
    again(game, zoo, "discard-final", count, among)


@effect("halve-finals")
def halve_finals(game: Game, zoo: Zoo) -> None:
    """Make every player discard one final scoring card. This happens only once in a game."""
    if not game.finals_halved:
        game.finals_halved = True
        for other in reversed(game.from_seat(zoo.seat)):
            game.push(other, ("discard-final", 1, 0))


def end_effects(game: Game, zoo: Zoo) -> list[Pending]:
    """Return what the zoo's sponsors and final scoring cards give at the final scoring, as effects."""
    sponsors = [one for card in zoo.sponsors for one in game.rules.sponsors[card].end]
    return sponsors + [game.rules.finals[card] for card in game.finals[zoo.seat]]


@effect("final-scoring")
def score_finally(game: Game, _: Zoo) -> None:
    """Give every zoo its final appeal and conservation, and end the game. Conservation brings no bonuses now."""
    for last in (False, True):
        due = [(zoo, one) for zoo in game.zoos for one in end_effects(game, zoo) if (one[2] == _LAST) == last]
        for zoo, gain, amount in [(zoo, one[1], amount_of(game, zoo, one)) for zoo, one in due]:
            if gain == "appeal":
                gain_appeal(game, zoo, amount)
            else:
                zoo.conservation = min(zoo.conservation + amount, tracks.MOST_CONSERVATION)
    game.ended = True


def winners(game: Game) -> list[int]:
    """Return the seats with the highest score, with ties broken by supported projects. A solo seat must reach GOAL."""
    if game.players == 1:
        return [0] if game.zoos[0].score >= tracks.GOAL else []
    ranks = [(zoo.score, len(zoo.supported)) for zoo in game.zoos]
    return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]
