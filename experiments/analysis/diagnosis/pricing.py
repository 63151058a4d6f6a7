"""One action's worth along the values of a setting."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nan

from boardlab.experiments.analysis.diagnosis.actions import UNCLEAR, Action, Limits, RestrictedPlay, Thresholds
from boardlab.experiments.analysis.diagnosis.examination import FirstLook
from boardlab.experiments.analysis.diagnosis.ladder import COMPETENT, RANDOM
from boardlab.experiments.analysis.diagnosis.panel import Panel
from boardlab.experiments.analysis.diagnosis.survey import counts_of
from boardlab.experiments.analysis.diagnosis.tables import cost_columns
from boardlab.experiments.analysis.tables import Record
from boardlab.sim.probes.probe import Restriction, commitment

TOO_CHEAP, FAIR, TOO_DEAR = "too cheap", "fair", "too dear"
_OTHER_AGENTS = ("greedy",)  # that the players must not be outclassed by


def price_rows(looks: Sequence[FirstLook], panels: Sequence[Panel], name: str, thresholds: Thresholds) -> list[Record]:
    """Play each value's cell with and without a ban on the action, and return a row for each."""
    # All values get as many games, so that they share their luck.
    games = min(look.games(panel, 3 * len(looks)) for look, panel in zip(looks, panels, strict=True))
    offers = max(counts_of(look.random, "offered")[name] / look.random.games / look.cell.seats for look in looks)
    pairs = zip(looks, panels, strict=True)
    return [_Priced.of(look, panel, name, thresholds, games, offers).row() for look, panel in pairs]


@dataclass(frozen=True)
class _Priced:
    """The action at one value."""

    action: Action
    limits: Limits
    competent: bool
    is_passed_over: bool

    @classmethod
    def of(
        cls, look: FirstLook, panel: Panel, name: str, thresholds: Thresholds, games: int, offers: float
    ) -> "_Priced":
        """Play one value's games. `offers` are those to a seat in a game at the value that has most."""
        ladder = look.ladder(panel, games)
        ladder.meet([(player, RANDOM) for player in panel.equals])
        ladder.meet([(ladder.main, one) for one in _OTHER_AGENTS if panel.learned and one in ladder.cells])
        play = RestrictedPlay(look.cache, panel, look.survey(panel, games).with_name(name), games)
        action, limits = play.counted(name), play.limits(thresholds)
        [action.ban] = play.costs([Restriction(name)])
        effect = action.ban.effect.figure.estimate()
        if effect.low < limits.must < effect.high:
            [action.ban] = play.costs([Restriction(name)], closer=True)
        # A card that can hardly ever be afforded is as dead as one that nobody wants.
        is_passed_over = (
            not action.taken or action.taken < limits.dead * offers or action.take_rate.rate().high < limits.dead
        )
        for closer in (False, True) if is_passed_over and look.heeds_any_restriction() else ():
            if not action.commitment or action.commitment.is_bearable is None:
                [action.commitment] = play.costs([commitment(name)], closer)
        return cls(action, limits, ladder.standing() == COMPETENT, is_passed_over)

    def _judged(self) -> tuple[str, list[str]]:
        """Return the verdict of the equals together, and the players who clearly do not share it."""
        action, must, dead = self.action, self.limits.must, self.limits.dead
        assert action.ban
        worth, rate = action.ban.effect, action.take_rate
        effect = worth.figure.estimate()
        if effect.low > must:
            return TOO_CHEAP, worth.dissent(least=must)
        if self.is_passed_over:
            # Of two strategies that are equally good, self-play finds only one.
            if action.commitment and (is_viable := action.commitment.is_bearable) is not False:
                return FAIR if is_viable else UNCLEAR, []
            return TOO_DEAR, rate.dissent(most=2 * dead if action.offered >= 1 else inf)
        if effect.high < must and rate.rate().low > dead:
            return FAIR, list(dict.fromkeys([*worth.dissent(most=must), *rate.dissent(least=dead)]))
        return UNCLEAR, []

    def row(self) -> Record:
        """Return the value's figures."""
        action, (verdict, dissent) = self.action, self._judged()
        assert action.ban
        if not self.competent:
            verdict = UNCLEAR
        rate, effects = action.take_rate.rate(), {**action.ban.effect.equals, **action.ban.effect.weaker}
        rates = {**action.take_rate.equals, **action.take_rate.weaker}
        row = {"take_rate": rate.value, **cost_columns(action.ban, "effect", "ci", "lead"), "verdict": verdict}
        row |= {"take_low": rate.low, "take_high": rate.high, "offered": action.offered, "taken": action.taken}
        row |= {"going_for_it": action.commitment.effect.value if action.commitment else nan}
        row |= {"must": self.limits.must, "dead": self.limits.dead, "competent": self.competent}
        row |= {"depends_on_players": bool(dissent) and self.competent, "games": action.ban.games}
        for name in effects if len(effects) > 1 else ():
            player = name.removeprefix("the ").replace(" ", "_")
            row |= {f"effect_{player}": effects[name].value, f"take_rate_{player}": rates[name].value}
        return row
