"""A game of Greenville 1989, round by round, for a whole block at once."""

from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.guess import deliberate
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.pieces import LOST_TO_DECK, RUNNING
from boardlab.sim.greenville.reveal import reveal
from boardlab.sim.greenville.state import Games, Stories, Table
from boardlab.sim.greenville.views import View
from boardlab.sim.kernels.arrays import frozen, take


def play(games: Games, seats: Seats, chronicle: Chronicle) -> None:
    """Play rounds until every game of the block has ended."""
    chronicle.set_up(games)
    while games.running:
        table = begin_round(games)
        finish_round(games, table, seats, chronicle)
        games.put_away_finished()


def begin_round(games: Games) -> Table:
    """Start the next round, and return its stories and open cards."""
    games.round += 1
    stories = tell_stories(games)
    return lay_out_cards(games, stories)


def finish_round(games: Games, table: Table, seats: Seats, chronicle: Chronicle) -> None:
    """Play the rest of a round: the guide assigns, the team guesses, and the cards are revealed."""
    chronicle.laid_out(games, table)
    secret = seats.assigner.assign(View(games.board, table.for_guide))
    chronicle.assigned(games, table, secret)
    talk = deliberate(games, seats, table, secret, chronicle)
    reveal(games, table, secret, talk, seats.tactics, chronicle)
    if games.round == games.rules.rounds_in_deck:
        games.board.ending[games.board.ending == RUNNING] = LOST_TO_DECK
    chronicle.round_over(games, talk)


def tell_stories(games: Games) -> Stories:
    """Return this round's stories, each about its player's latest card."""
    return Stories(games.rules, frozen(games.board.story.copy()), games.luck("intent"))


def lay_out_cards(games: Games, stories: Stories) -> Table:
    """Return the table with this round's cards from the draw pile."""
    rules = games.rules
    top = rules.players + (games.round - 1) * rules.table_size
    return Table(rules, games.round, stories, frozen(take(games.pile[top : top + rules.table_size], games.slot)))
