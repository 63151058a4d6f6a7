"""Findings on actions and cards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import nan

from boardlab.experiments.analysis.diagnosis import actions as verdicts
from boardlab.experiments.analysis.diagnosis.actions import Action, Cost
from boardlab.experiments.analysis.diagnosis.examination import Diagnosis
from boardlab.experiments.analysis.diagnosis.survey import MOST_COUNTED, MOST_TRIED, card_names, counts_of
from boardlab.experiments.analysis.diagnosis.tables import ranked
from boardlab.experiments.reports.findings.finding import (
    FINE,
    PROBLEM,
    UNCLEAR,
    Finding,
    amount,
    by_player,
    roughly,
    share,
)
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.text.numbers import capitalized, listed

_MOST_NAMED = 24
_MANY = 6  # actions; among fewer, one that cannot be done without is just a basic move
_IDLE = ("pass", "skip", "done", "wait", "the bench")  # that nobody takes these is no fault


def findings(found: Diagnosis) -> Iterator[Finding]:
    """Yield what is a must, a trap or unused, and then what is sound."""
    yield from _Actions(found).all() if found.actions else ()


class _Actions:
    """The sentences on one cell's actions."""

    def __init__(self, found: Diagnosis) -> None:
        self._found, self._limits = found, found.play.limits(found.thresholds)
        self._actions = ranked(found.actions)
        is_team = not found.look.rivals and found.look.cell.seats > 1
        self._who = "a team" if is_team else "a seat" if found.look.rivals else "a player"

    def _of(self, verdict: str) -> list[Action]:
        return [one for one in self._actions if one.verdict == verdict]

    def all(self) -> Iterator[Finding]:
        musts = [self._must(one) for one in self._of(verdicts.ESSENTIAL)]
        yield from musts
        yield from map(self._trap, self._of(verdicts.TRAP))
        yield from self._unused()
        hidden = {one.name: self._hidden_by(one) for one in self._actions if one.without}
        # That a card of points hides nothing is no news.
        yield from (
            said
            for one in self._actions
            if (said := hidden.get(one.name)) and not (said.verdict == FINE and one.gives_points)
        )
        yield from (self._overlooked(one) for one in self._actions if _beats_the_players(one))
        yield from self._sound()
        yield from self._untried()

    def _under(self, cost: Cost, rule: str) -> str:
        """Return the sentence on how a restricted seat fares."""
        effect, lead = cost.effect.figure.estimate(), cost.lead.figure.estimate()
        left = Estimate(*(min(max(cost.free_share - one, 0), 1) for one in (effect.value, effect.high, effect.low)))
        text = f"{self._who} that {rule} wins {roughly(left)} of its games, and a free one {share(cost.free_share)}."
        if lead.low > 0 or lead.high < 0:
            beside = " beside its best rival's" if self._found.look.rivals else ""
            text += f" Its score{beside} is {amount(abs(lead.value))} {'worse' if lead.value > 0 else 'better'}."
        return capitalized(text)

    def _strongest_without_points(self) -> Action | None:
        cards = [one for one in self._actions if one.is_card or not self._found.survey.cards]
        if not any(one.gives_points for one in cards):
            return None
        return next((one for one in cards if one.gives_points is False and one.ban), None)

    def _must(self, action: Action) -> Finding:
        assert action.ban
        duty = action.duty.effect.figure.estimate() if action.duty else Estimate(nan, nan, nan)
        is_dominant = duty.high < self._limits.must / 2
        is_fault = is_dominant or action.is_card or (len(self._actions) >= _MANY and not self._found.survey.cards)
        text = [f"{action.name} is {'a must' if is_fault else 'a basic move, which nobody can do without'}."]
        if action is self._strongest_without_points():
            text.append(f"{action.name} is the strongest {_noun([action])} that gives no points.")
        text += [self._under(action.ban, "may not take it"), _usage(action)]
        if is_dominant:
            text.append("Taking it at every chance costs little or nothing, so it is hardly a decision.")
        elif action.duty and duty.low > 0 and duty.value >= verdicts.SMALL:
            text.append(f"When to take it is a real decision. {self._under(action.duty, 'always takes it')}")
        first, *others = action.ban.effect.equals.values()
        gaps = [(first - other).estimate() for other in others]
        if not action.dissent and any(max(gap.low, -gap.high) > verdicts.SMALL for gap in gaps):
            text.append(
                f"How much the ban costs depends on the players: {by_player(action.ban.effect, _of_the_games)}."
            )
        if is_fault and action.gives_points:
            text.append("It gives points, so this is no fault if it is meant to be the way to win.")
        weight = action.ban.effect.value / max(action.ban.free_share, 0.01) * (0.5 if action.gives_points else 1)
        shows = f"a game in which {self._who} may not take {action.name}"
        finding = Finding("must-take", PROBLEM if is_fault else FINE, " ".join(text), weight, action.ban.example, shows)
        return finding.disputed("the ban costs", action.ban.effect, action.dissent, _of_the_games)

    def _trap(self, action: Action) -> Finding:
        assert action.ban
        if action.duty and action.ban.effect.value > -verdicts.SMALL:
            cost, rule = action.duty, "always takes"
            text = (
                f"{action.name} is a trap: it looks good, and loses. By the score alone it is the best move at "
                f"{share(action.tempts)} of the times that it is on offer. {self._under(cost, 'always takes it')}"
            )
        else:
            cost, rule = action.ban, "may not take"
            text = f"{action.name} is a trap that these players fall for. {self._under(cost, 'may not take it')}"
        shows = f"a game in which {self._who} {rule} {action.name}"
        finding = Finding("trap", PROBLEM, f"{text} {_usage(action)}", 0.45, cost.example, shows)
        return finding.disputed("a ban costs", action.ban.effect, action.dissent, _of_the_games)

    def _unused(self) -> Iterator[Finding]:
        unused = [one for one in self._of(verdicts.UNUSED) if one.name.lower() not in _IDLE]
        if not unused:
            return
        # Those that stay unused even without a must are the surest.
        unused.sort(key=lambda one: (self._best_rate_without(one.name), one.name))
        noun, many = _noun(unused), len(unused) > 1
        text = f"{_names(unused)} {'are' if many else 'is'} unused. "
        text += f"The players take {f'each such {noun}' if many else 'it'} at less than {share(self._limits.dead)} "
        text += "of the times that it is on offer."
        if unreached := [one for one in unused if not one.offered]:
            text += f" In their games, {_names(unreached)} never came on offer at all."
        example, shows, first = self._found.play.free_example(0), "an ordinary game", unused[0]
        if first.duty and first.offered:
            text += f" {self._under(first.duty, f'always takes {first.name}')}"
            example, shows = first.duty.example, f"a game in which {self._who} always takes {first.name}"
        if viable := [one for one in unused if one.commitment and one.commitment.is_bearable]:
            text += f" It costs little to take {_names(viable)} a few times all the same, so other players may."
        if disputed := [one for one in unused if one.dissent]:
            rates = "; ".join(f"{one.name} at {by_player(one.take_rate, share)}" for one in disputed[:3])
            text += f" For {_names(disputed)} this depends on the players, who take {rates}."
        is_open = all(set(one.dissent) & one.take_rate.equals.keys() for one in unused)
        weight = 0.2 + 0.2 * len(unused) / len(self._actions)
        yield Finding("unused", UNCLEAR if is_open else PROBLEM, text, weight, example, shows, bool(disputed))

    def _best_rate_without(self, name: str) -> float:
        rates = (one.without[name].value for one in self._actions if name in one.without)
        return max((rate for rate in rates if rate > 0), default=0)

    def _hidden_by(self, action: Action) -> Finding:
        rates = {
            name: rate.rate(len(action.without)) for name, rate in action.without.items() if name.lower() not in _IDLE
        }
        used = sorted(
            (name for name in rates if rates[name].low > 2 * self._limits.dead), key=lambda one: -rates[one].value
        )
        noun = _noun([one for one in self._actions if one.name in rates])
        shows = f"a game in which nobody may take {action.name}"
        if not used:
            text = f"Without {action.name}, no unused {noun} comes into play. So it is not what keeps them out."
            return Finding("unused", FINE, text, 0, action.example_without, shows)
        taken = listed([f"{name} ({share(rates[name].value)} of the offers)" for name in used], _MOST_NAMED)
        text = f"{action.name} keeps other {noun}s out of play. When nobody may take it, the players take {taken}."
        if idle := [name for name in rates if rates[name].value < self._limits.dead]:
            text += f" {listed(sorted(idle), _MOST_NAMED)} {'stay' if len(idle) > 1 else 'stays'} unused even then."
        finding = Finding("unused", PROBLEM, text, 0.19, action.example_without, shows)
        if disputed := [name for name in used if action.without[name].dissent(least=self._limits.dead)]:
            figure = action.without[disputed[0]]
            said = finding.disputed(
                f"{disputed[0]} is taken at", figure, figure.dissent(least=self._limits.dead), share
            )
            return said if disputed == used else replace(said, verdict=PROBLEM)
        return finding

    def _overlooked(self, action: Action) -> Finding:
        assert action.duty
        text = (
            f"Always taking {action.name} beats these players, so it may be a dominant strategy that they overlook. "
            f"{self._under(action.duty, 'always takes it')} {_usage(action)}"
        )
        shows = f"a game in which {self._who} always takes {action.name}"
        finding = Finding("must-take", PROBLEM, text, 0.4, action.duty.example, shows)
        effect = action.duty.effect
        return finding.disputed("always taking it costs", effect, effect.dissent(most=-verdicts.SMALL), _of_the_games)

    def _sound(self) -> Iterator[Finding]:
        tried = [one for one in self._actions if one.ban]
        useful, optional = self._of(verdicts.USEFUL), self._of(verdicts.OPTIONAL)
        text = []
        if useful:
            costs = [f"{_of_the_games(one.ban.effect.value)} for {one.name}" for one in useful if one.ban]
            text.append(f"{_names(useful)} {'are' if len(useful) > 1 else 'is'} useful, and no must.")
            text.append(f"A ban costs {listed(costs, 12)}.")
        if (strongest := self._strongest_without_points()) and strongest.verdict == verdicts.USEFUL:
            text.append(f"{strongest.name} is the strongest {_noun([strongest])} that gives no points.")
        if optional:
            which = f"any one of {_names(optional)}" if len(optional) > 1 else optional[0].name
            text.append(f"{capitalized(self._who)} can do without {which} at little or no cost.")
        if disputed := [one for one in (*useful, *optional) if one.dissent]:
            costs = [f"{one.name} costs {by_player(one.disputed, _of_the_games)}" for one in disputed[:3]]
            text.append(f"For {_names(disputed)} this depends on the players: a ban on {'; on '.join(costs)}.")
        if text:
            yield Finding("actions", FINE, " ".join(text), 0.5, depends=bool(disputed))
        if open_ones := [one for one in tried if one.verdict == verdicts.UNCLEAR]:
            fix = f"Play more, as with --games {4 * self._found.games}."
            if self._found.panel.learned and any(
                one.ban.effect.figure.estimate().high < 0 for one in open_ones if one.ban
            ):
                fix = "The learners do better under some of these bans, so train for longer with --set all.training=N."
            text = [f"These games cannot tell what {_names(open_ones)} {'are' if len(open_ones) > 1 else 'is'} worth."]
            yield Finding("actions", UNCLEAR, " ".join([*text, fix]))
        if not tried:
            most = sorted((one for one in self._actions if one.offered >= 0.2), key=lambda one: -one.take_rate.value)[
                :5
            ]
            rates = listed([f"{one.name} ({share(one.take_rate.value)})" for one in most])
            yield Finding("actions", UNCLEAR, f"Of what is often on offer, the players most readily take {rates}.")

    def _untried(self) -> Iterator[Finding]:
        found, look = self._found, self._found.look
        if lumps := sorted(counts_of(found.survey.random, "lumps")):
            text = (
                f"All kinds of {listed(lumps)} are counted as one, so no single card or kind among them is judged. "
                "Give the game `action_name(self, action)`, and let it return the card's name."
            )
            yield Finding("actions", UNCLEAR, text, 1)
        if rest := [one for one in self._actions if not one.ban and look.can_ban(one.name)]:
            text = (
                f"Only the {MOST_TRIED} actions that are taken most were tried with a ban, and {len(rest):,} were not."
            )
            more = f" Beyond the {MOST_COUNTED} commonest, {found.survey.left_over:,} were not even counted."
            fix = " With `action_name`, the game can count alike actions under one name."
            yield Finding("actions", UNCLEAR, text + (more if found.survey.left_over else "") + fix, applies=False)
        unseen = [name for name in card_names(look.plan, look.cell) if name not in found.survey.names]
        if unseen and found.survey.cards and look.plan.game.sheet_settings:
            text = f"{listed(unseen, _MOST_NAMED)} {'were' if len(unseen) > 1 else 'was'} never on offer as a choice"
            yield Finding("actions", UNCLEAR, f"{text}, so nothing is known of that part of the sheet.", applies=False)


def _beats_the_players(action: Action) -> bool:
    duty = action.duty.effect.figure.estimate(2 * MOST_TRIED) if action.duty else None
    return duty is not None and duty.high < -verdicts.SMALL and action.verdict != verdicts.ESSENTIAL


def _usage(action: Action) -> str:
    if not action.taken:
        return "The players never take it."
    most = max(thirds := action.thirds)
    when = ("early", "in the middle of the game", "late")[thirds.index(most)] if most >= 0.55 else ""
    rate = f"The players take it at {share(action.take_rate.value)} of the times that it is on offer"
    return f"{rate}, mostly {when}." if when else f"{rate}."


def _noun(actions: Sequence[Action]) -> str:
    return "card" if all(one.is_card for one in actions) else "action"


def _names(actions: Sequence[Action]) -> str:
    return listed([f'"{one.name}"' if "," in one.name else one.name for one in actions], _MOST_NAMED)


def _of_the_games(effect: float) -> str:
    wins = round(100 * effect)
    return f"{wins} win{'' if abs(wins) == 1 else 's'} in 100"
