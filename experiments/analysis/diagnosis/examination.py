"""One cell's diagnosis: the order in which its games are played, and all that they show."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from boardlab.experiments.analysis.diagnosis import figures
from boardlab.experiments.analysis.diagnosis.actions import (
    ESSENTIAL,
    UNCLEAR,
    UNUSED,
    Action,
    RestrictedPlay,
    Thresholds,
    judge_all,
)
from boardlab.experiments.analysis.diagnosis.ladder import COMPETENT, RANDOM, Ladder, rungs_of
from boardlab.experiments.analysis.diagnosis.panel import Measured, Panel
from boardlab.experiments.analysis.diagnosis.survey import (
    MOST_TRIED,
    Survey,
    affordable_games,
    counts_of,
    random_games,
    surveyed,
)
from boardlab.experiments.analysis.diagnosis.traits import traits_of
from boardlab.experiments.analysis.meetings import has_rivals
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.sim.probes.probe import Probe

_MOST_HIDING = 3  # essential actions for which it is tried what comes into play without them


class FirstLook:
    """A cell's random games, which need no training. They show a slip in an action's name at once."""

    def __init__(self, plan: Plan, session: Session, cell: Cell, games: int | None) -> None:
        self.plan, self.cell, self.traits, self.rivals = plan, cell, traits_of(plan.game), has_rivals(plan, cell)
        self.cache = TallyCache(plan, session, quiet=True)
        self.survey_cache = TallyCache(plan, session, "survey", quiet=True)
        self.rungs = rungs_of(plan, cell, self.traits)
        self.random = random_games(self.survey_cache, self.rungs[RANDOM], self.traits, games)
        self.names, self._games = list(counts_of(self.random, "offered")), games or self.traits.games

    def games(self, panel: Panel, tried: int) -> int:
        """Return the games for each player and restriction, where that many actions are tried."""
        players = len(panel.equals) + len(panel.weaker) / 2
        return self._games or affordable_games(panel.main[1], self.random, players, tried)

    def survey(self, panel: Panel, games: int) -> Survey:
        """Play the players' first games."""
        return surveyed(self.plan, self.survey_cache, panel.everyone, self.random, games, self.traits, self.rivals)

    def ladder(self, panel: Panel, games: int) -> Ladder:
        """Return the cell's ladder, not yet played."""
        return Ladder(self.cache, panel, self.rungs, self.random, games, self.rivals)

    def heeds_any_restriction(self) -> bool:
        """Return whether the cell's agent can know of any ban or duty."""
        return self.traits.bans is None or self.cell.kinds[self.traits.role].name in self.traits.heeding

    def can_ban(self, name: str) -> bool:
        """Return whether the cell's agent can know of a ban on this action."""
        return self.heeds_any_restriction() or name in (self.traits.bans or ())


@dataclass(frozen=True)
class Diagnosis:
    """All that one cell's games have shown."""

    look: FirstLook
    panel: Panel
    games: int
    ladder: Ladder
    standing: str
    survey: Survey
    play: RestrictedPlay
    thresholds: Thresholds
    actions: list[Action]
    deal: Measured

    @property
    def free(self) -> Mapping[str, Tally]:
        """Each player's games without a restriction."""
        return self.play.free

    @cached_property
    def pooled(self) -> Tally:
        """The equals' free games together. They share their deals, so these sums give no intervals."""
        return sum((self.free[name] for name in self.panel.equals), Tally())


def examine(look: FirstLook, panel: Panel, thresholds: Thresholds) -> Diagnosis:
    """Play all the games of a cell's diagnosis."""
    games = look.games(panel, len(look.names))
    (ladder := look.ladder(panel, games)).climb()
    standing = ladder.standing(tuple(look.traits.above))
    panel = panel if panel.learned else replace(panel, weaker=ladder.runner_up())
    survey = look.survey(panel, games)
    play = RestrictedPlay(look.cache, panel, survey, games)
    actions = [play.counted(name) for name in survey.names]
    # What is taken most may be a must, and comes first if not all can be tried.
    tried = [one for one in sorted(actions, key=lambda one: -one.taken) if look.can_ban(one.name)][:MOST_TRIED]
    judge_all(play, actions, tried, play.limits(thresholds), look.heeds_any_restriction())
    if standing != COMPETENT:
        for action in actions:
            action.verdict, action.dissent = UNCLEAR, ()
    unused = [one.name for one in actions if one.verdict == UNUSED]
    essential = [one for one in tried if one.verdict == ESSENTIAL and unused and look.heeds_any_restriction()]
    essential = [one for one in essential if one.is_card or not survey.cards]  # the others are basic moves
    # Without its way to score, a game is another one. So such actions come in only if there is no other must.
    for action in [one for one in essential if not one.gives_points][:_MOST_HIDING] or essential[:1]:
        play.note_what_it_hides(action, unused)
    twice = Probe(twice=True, slips=look.traits.slips)
    pairs = look.cache.tallies([(cell.probed(twice), games) for cell in panel.equals.values()])
    deal = Measured(dict(zip(panel.equals, map(figures.deal_share, pairs), strict=True)), {})
    return Diagnosis(look, panel, games, ladder, standing, survey, play, thresholds, actions, deal)
