"""What each action is worth, from restricted play, and the verdict on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf, isnan, nan

import numpy as np

from boardlab.experiments.analysis.diagnosis import figures
from boardlab.experiments.analysis.diagnosis.panel import Measured, Panel
from boardlab.experiments.analysis.diagnosis.survey import Survey
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.cells import Cell
from boardlab.sim.probes.probe import Probe, Restriction, commitment
from boardlab.sim.probes.sums import PARTS

ESSENTIAL, USEFUL, OPTIONAL, UNUSED, TRAP, UNCLEAR = "essential", "useful", "optional", "unused", "trap", "unclear"
#: An effect that is surely within this counts as small.
SMALL = 0.05
#: The thresholds' defaults. A must costs at most half of a free seat's wins, and at least `_MUST_PART` of them.
MUST, DEAD, _MUST_PART = 0.15, 0.02, 0.3
_NOTICEABLE = 0.02  # an effect; less may be one player's clumsiness under a restriction
_TEMPTING, _RESISTED = 0.25, 0.2  # a share of the offers, and the part of that in which a trap is taken all the same
_CROWD = 20  # actions on offer at once
_BEARABLE, _LEAST_TAKES = (
    0.025,
    0.25,
)  # the effect of each forced taking, and those in a game, for an action to be viable
_SECOND_LOOK = 4  # times the games, for an action that the first look leaves unclear

#: A game that shows something: its cell, and its number.
Example = tuple[Cell, int]


@dataclass(frozen=True)
class Thresholds:
    """An action is a must from the effect `must` on, and dead below the take rate `dead`. None takes the default."""

    must: float | None = None
    dead: float | None = None

    def settled(self, share: float, actions_on_offer: float) -> "Limits":
        """Return the thresholds for a free seat with this share, which has so many actions in a decision."""
        must = (
            round(max(min(MUST, share / 2), _MUST_PART * share, SMALL), 3 if share < 0.5 else 2)
            if self.must is None
            else self.must
        )
        # Among very many actions, even an ordinary one is seldom taken.
        dead = DEAD if actions_on_offer <= _CROWD else float(f"{DEAD * _CROWD / actions_on_offer:.1g}")
        return Limits(must, dead if self.dead is None else self.dead)


@dataclass(frozen=True)
class Limits:
    """The thresholds as they hold in one cell."""

    must: float
    dead: float


@dataclass(frozen=True)
class Cost:
    """What a restriction costs its seat."""

    effect: Measured
    lead: Measured
    free_share: float
    games: int  # of each of the equals
    example: Example
    narrowed: float  # how often in a game the restriction took something away

    @property
    def is_bearable(self) -> bool | None:
        """Whether a commitment bound its seat and cost it little, or None if the games cannot tell."""
        effect, limit = self.effect.figure.estimate(), _BEARABLE * self.narrowed
        if self.narrowed < _LEAST_TAKES or effect.low > limit / 2:
            return False
        return True if effect.high < limit else None


@dataclass
class Action:
    """All that is known of one action. `offered` and `taken` are for one seat in one game."""

    name: str
    is_card: bool
    offered: float
    taken: float
    take_rate: Measured
    times: Sequence[int]  # how often it was taken in each part of a game
    gives_points: bool | None
    tempts: float
    ban: Cost | None = None
    duty: Cost | None = None
    commitment: Cost | None = None  # tried for an action that the players pass over
    verdict: str = UNCLEAR
    #: The players who do not share the verdict, and the figure in which they differ.
    dissent: Sequence[str] = ()
    #: The unused actions' take rates where nobody may take this one, with a game of that kind.
    without: Mapping[str, Measured] = field(default_factory=dict)
    example_without: Example | None = None

    @property
    def when(self) -> float:
        """The share of a game that has passed, on average, when it is taken."""
        return float(np.average((np.arange(PARTS) + 0.5) / PARTS, weights=self.times)) if any(self.times) else nan

    @property
    def thirds(self) -> list[float]:
        """The shares of its takings that fall into each third of a game."""
        return [
            int(part.sum()) / sum(self.times) if any(self.times) else nan for part in np.split(np.array(self.times), 3)
        ]

    @property
    def disputed(self) -> Measured:
        """The figure on which its verdict rests."""
        return self.take_rate if not self.ban or self.verdict == UNUSED else self.ban.effect


class RestrictedPlay:
    """The restricted games of one cell. A weaker player plays half as many as the equals."""

    def __init__(self, cache: TallyCache, panel: Panel, survey: Survey, games: int) -> None:
        self._cache, self._panel, self._survey, self._games = cache, panel, survey, games
        self._free = {name: cell.probed(survey.free_play(name)) for name, cell in panel.everyone.items()}
        self._baselines: dict[tuple[str, int], Tally] = {}
        self.learned = panel.learned
        #: Each player's games without any restriction.
        self.free = self._play_freely()

    def _count(self, player: str, look: int) -> int:
        return look * self._games if player in self._panel.equals else -(-look * self._games // 2)

    def _play_freely(self) -> dict[str, Tally]:
        keys = [(name, look) for name in self._free for look in (1, _SECOND_LOOK)]
        tallies = self._cache.tallies([(self._free[name], self._count(name, look)) for name, look in keys])
        self._baselines = dict(zip(keys, tallies, strict=True))
        return {name: self._baselines[name, _SECOND_LOOK] for name in self._free}

    def free_example(self, game: int) -> Example:
        """Return one of the main player's free games."""
        return self._free[self._panel.main[0]], game

    def counted(self, name: str) -> Action:
        """Return an action with its counts from the free games."""
        own = [self.free[player] for player in self._panel.equals]
        seats = sum(tally.games for tally in own) * max(self._panel.main[1].seats, 1)
        offered, taken = (
            sum(figures.lanes(one, f"{what} {name}").sum() for one in own) for what in ("offered", "taken")
        )
        times = np.sum([tally.sums.get(f"times {name}", np.zeros(PARTS, int)) for tally in own], axis=0).tolist()
        rate = self._panel.measured(lambda player: figures.take_rate(self.free[player], name))
        gains, tempts = (self._survey.glanced(what, name) for what in ("gains", "tempts"))
        points = None if gains is None else gains >= 0.5
        return Action(
            name, name in self._survey.cards, offered / seats, taken / seats, rate, times, points, tempts or 0
        )

    def limits(self, thresholds: Thresholds) -> Limits:
        """Return the thresholds for this cell."""
        own, names = self.free[self._panel.main[0]], self._survey.names
        offered, taken = (
            sum(figures.lanes(own, f"{what} {one}").sum() for one in names) for what in ("offered", "taken")
        )
        share = self._panel.measured(lambda player: figures.free_share(self.free[player])).value
        return thresholds.settled(share, offered / max(taken, 1))

    def costs(self, restrictions: Sequence[Restriction], closer: bool = False) -> list[Cost]:
        """Play under each restriction. A `closer` look has more games."""
        look, players = _SECOND_LOOK if closer else 1, self._panel.everyone
        cells = {(one, name): cell.probed(Probe(one)) for one in restrictions for name, cell in players.items()}
        played = self._cache.tallies([(cell, self._count(name, look)) for (_, name), cell in cells.items()])
        tallies, main = dict(zip(cells, played, strict=True)), self._panel.main[0]

        def cost(restriction: Restriction) -> Cost:
            pairs = {name: (self._baselines[name, look], tallies[restriction, name]) for name in players}
            effect = self._panel.measured(lambda name: figures.effect(*pairs[name]))
            lead = self._panel.measured(lambda name: figures.lead_effect(*pairs[name]))
            free_share = self._panel.measured(lambda name: figures.free_share(pairs[name][0])).value
            narrowed = figures.mean_of(pairs[main][1], "narrowed").value
            example = cells[restriction, main], _typical_game(*pairs[main])
            return Cost(effect, lead, free_share, look * self._games, example, narrowed)

        return list(map(cost, restrictions))

    def note_what_it_hides(self, action: Action, unused: Iterable[str]) -> None:
        """Play with the action banned for all seats, and note how often the unused ones are then taken."""
        probe = Probe(Restriction(action.name), for_all=True, names=tuple(unused))
        cells = {name: cell.probed(probe) for name, cell in self._panel.equals.items()}
        tallies = dict(zip(cells, self._cache.tallies([(cell, self._games) for cell in cells.values()]), strict=True))
        action.without = {
            one: Measured({name: figures.take_rate(tally, one) for name, tally in tallies.items()}, {})
            for one in probe.names
        }
        action.example_without = next(iter(cells.values())), 0


def _typical_game(free: Tally, restricted: Tally) -> int:
    """Return one of the first games in which the restriction did what it usually does, and by about as much."""
    wins, leads = ((free.sums[name] - restricted.sums[name])[: free.games] for name in ("first results", "first leads"))
    direction = np.sign(figures.effect(free, restricted).value)
    return int(np.lexsort((abs(leads - leads.mean()), np.sign(wins) != direction))[0])


def judge_all(
    play: RestrictedPlay, actions: Sequence[Action], tried: Sequence[Action], limits: Limits, duties: bool
) -> None:
    """Try some of the actions with a ban and a duty, and give each action its verdict."""
    for closer in (False, True):
        # Two looks at each of two restrictions share the risk of a false sign.
        together = 4 * max(len(tried), 1)
        now = [one for one in tried if not closer or _wants_closer_look(one, limits)]
        for action, ban in zip(now, play.costs([Restriction(one.name) for one in now], closer), strict=True):
            action.ban = ban
        now = now if duties and not closer else []
        for action, duty in zip(now, play.costs([Restriction(one.name, True) for one in now]), strict=True):
            action.duty = duty
        for action in actions:
            action.verdict = _verdict(action, limits, together, play.learned)
    unused = [one for one in tried if duties and one.verdict == UNUSED and one.offered]
    for action, cost in zip(unused, play.costs([commitment(one.name) for one in unused]), strict=True):
        action.commitment = cost
    for action in actions:
        action.dissent = _dissent(action, limits)


def _wants_closer_look(action: Action, limits: Limits) -> bool:
    assert action.ban
    effect = action.ban.effect.figure.estimate()
    return action.verdict == UNCLEAR or effect.low < limits.must < effect.high


def _verdict(action: Action, limits: Limits, together: int, learned: bool) -> str:
    rate = action.take_rate.rate()
    is_dead = not action.offered or (rate.value < limits.dead and rate.high < 2 * limits.dead)
    if not action.ban:
        return UNUSED if action.offered and is_dead else UNCLEAR
    effect, lead = action.ban.effect.figure.estimate(together), action.ban.lead.figure.estimate(together)
    duty = action.duty.effect.figure.estimate(together) if action.duty else Estimate(nan, nan, nan)
    if effect.value >= limits.must and effect.low > limits.must / 2:
        return ESSENTIAL
    if effect.high < 0 and effect.value <= -SMALL:
        # A learner that does better under a ban has not finished learning, which says nothing of the game.
        return UNCLEAR if learned else TRAP
    if action.tempts >= _TEMPTING and rate.high < _RESISTED * action.tempts and duty.low > 0 and duty.value >= SMALL:
        return TRAP if effect.value < SMALL else USEFUL if effect.low > 0 else UNCLEAR
    helps = effect.low > 0 and effect.value >= _NOTICEABLE
    # Where every game is won, only the score can show a difference.
    if (helps or (action.ban.free_share > 0.98 and lead.low > 0)) and not (is_dead and effect.value < SMALL):
        return USEFUL
    # Of several actions that are equally good, a player may never take one. That says nothing against it.
    is_worse = not action.duty or duty.low > 0 or action.duty.lead.figure.estimate(together).low > 0
    if is_dead and (is_worse or not action.offered):
        return UNUSED
    plain = action.ban.effect.figure.estimate()
    return OPTIONAL if max(-plain.low, plain.high) <= SMALL else UNCLEAR


def _dissent(action: Action, limits: Limits) -> list[str]:
    """Return the players under whom the action would clearly get another verdict."""
    figure = action.disputed
    if action.verdict == TRAP:  # that weaker players fall for it is what makes it one
        return replace(figure, weaker={}).dissent(most=SMALL if figure.value > -SMALL else 0)
    if action.verdict == UNCLEAR or isnan(figure.value):
        return []
    return figure.dissent(
        *{
            ESSENTIAL: (limits.must, inf),
            USEFUL: (min(figure.value, _NOTICEABLE) / 2, limits.must),
            OPTIONAL: (-SMALL, SMALL),
            UNUSED: (-inf, 2 * limits.dead),
        }[action.verdict]
    )
