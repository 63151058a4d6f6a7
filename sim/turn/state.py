"""What the author of a turn game writes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Self

from boardlab.sim.errors import BrokenCopy, BrokenGame
from boardlab.sim.turn.copying import copied, copier
from boardlab.sim.turn.further_methods import further_methods


class TurnGame(ABC):
    """One game in progress. The constructor's parameters are its settings, and `players` is how many seats it has.

    All luck comes from the `rng` that a method is given. Seats count from 0.

    A game may add `together` with `play_together`, `team_of`, `faction_of`, `metrics`, `round_number`, `heuristic`,
    `action_name` and `render`, and name its `seat_settings`. The manual's page on turn games explains them.
    """

    #: Its name in results. Left alone, the class's.
    title: ClassVar[str] = ""
    #: Whether all seats win or lose together. Then it must say which, in `won`.
    cooperative: ClassVar[bool] = False
    #: For `impact`: each component's name, and the settings that put it into play.
    components: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    #: What a reader of its results must know is assumed.
    assumption: ClassVar[str] = ""
    rules_version: ClassVar[int] = 1

    # These three are not annotated, so that no dataclass below takes them for settings.
    players = 2
    seat = 0  # whose move it is
    turn_limit = 1_000  # moves, after which the game is stopped and nobody wins

    _open_handed = False  # its `observe` only puts the position into another form, and hides nothing
    _plays_for_score = False  # a learner is after the score itself, and not the win

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.play is TurnGame.play and hasattr(cls, "play_together"):  # all its moves may be simultaneous
            cls.play = _no_move_alone  # type: ignore[method-assign]

    @abstractmethod
    def start(self, rng: Random) -> None:
        """Set the game up."""

    @abstractmethod
    def actions(self) -> Sequence[Hashable]:
        """Return what `self.seat` may do now: numbers, texts or tuples, always in the same order."""

    @abstractmethod
    def play(self, action: Any, rng: Random) -> None:
        """Carry out the action, and set `self.seat` to whoever moves next."""

    @abstractmethod
    def over(self) -> bool:
        """Return whether the game has ended."""

    @abstractmethod
    def scores(self) -> Sequence[float] | float:
        """Return each seat's score as the game stands; more is better. A cooperative game may give one number."""

    def winners(self) -> Sequence[int]:
        """Return the seats that share the win of a finished game. By default, those with the highest score.

        A team's score is the mean of its seats' scores.
        """
        if self.cooperative:
            return range(self.players) if self.won() else ()
        scores = team_means(seat_scores(self), teams_of(self))
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    def won(self) -> bool:
        """Return whether a finished cooperative game is won."""
        raise NotImplementedError

    def observe(self, seat: int) -> Any:
        """Return all that this seat knows, as plain data. By default, nothing is hidden."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def redeal(self, seat: int, rng: Random) -> None:  # noqa: B027 (a game without hidden state has nothing to do)
        """Shuffle anew all that this seat does not know. It is called on copies, which agents then play on."""

    def describe(self, action: Any) -> str:
        """Return the action in words, for a replay. It is called before the action is played."""
        return str(action)

    def all_actions(self) -> Sequence[Hashable] | None:
        """Return every action that can ever be legal, for an environment. By default, random games find them."""
        return None

    def copy(self) -> Self:
        """Return a deep copy of the game, for an agent to play on."""
        try:
            return copied(self)
        except (RecursionError, TypeError):
            raise _not_copied(self) from None


def copies_of(state: TurnGame) -> Callable[[], TurnGame]:
    """Return a maker of many copies of one position, which must itself be a copy."""
    return copier(state) if type(state).copy is TurnGame.copy else state.copy


def _no_move_alone(self: TurnGame, action: Any, rng: Random) -> None:
    raise BrokenGame("`together` named no seats, and the game has no `play`", "Add `def play(self, action, rng)`.")


def _not_copied(state: TurnGame) -> BrokenCopy:
    fix = (
        "Define `copy(self)`, and let it share what never changes. Or keep only plain data, such as numbers of spaces."
    )
    for name, value in vars(state).items():
        try:
            copied(value)
        except RecursionError:
            return BrokenCopy(f"`{name}` holds objects that are linked too deeply to be copied", fix)
        except TypeError as error:
            return BrokenCopy(f"`{name}` cannot be copied ({error})", fix)
    return BrokenCopy("the game cannot be copied", fix)


def seat_scores(state: TurnGame) -> Sequence[float]:
    """Return a score for each seat, also where the game gives one number for all."""
    scores: Any = state.scores()
    return scores if hasattr(scores, "__len__") else [scores] * state.players


def teams_of(state: Any) -> list[Hashable] | None:
    """Return each seat's team, or None in a game without teams. A seat whose team is None plays alone."""
    if not further_methods(state.__class__).team_of:
        return None
    teams = [state.team_of(seat) for seat in range(state.players)]
    try:
        hash(tuple(teams))
    except TypeError:
        raise BrokenGame(f"`team_of` gave {teams[0]!r:.40}", "Return a number or a text.") from None
    return [(None, seat) if team is None else team for seat, team in enumerate(teams)]


def team_means(values: Sequence[float], teams: Sequence[Hashable] | None) -> Sequence[float]:
    """Return for each seat the mean of its team's values. Without teams, they stay as they are."""
    if teams is None:
        return values
    own: dict[Hashable, list[float]] = {}
    for team, value in zip(teams, values, strict=True):
        own.setdefault(team, []).append(value)
    return [sum(own[team]) / len(own[team]) for team in teams]


def hides_state(game: type[TurnGame]) -> bool:
    """Return whether the game has hidden state, which it declares by defining `observe`."""
    return game.observe is not TurnGame.observe and not game._open_handed


def can_be_imagined(game: type[TurnGame]) -> bool:
    """Return whether an agent may play on copies of the game, which takes `redeal` if anything is hidden."""
    return game.redeal is not TurnGame.redeal or not hides_state(game)
