"""What every agent is."""

from typing import ClassVar


class Agent:
    """A player in one role. Its constructor's parameters are its settings, and its docstring says how it plays.

    Every method takes `(view, rng)` and answers for all of the view's rows. Those may be any subset of the
    games, so memory is keyed by `view.game`. Each block of games gets a fresh agent.
    """

    #: Whether it sees hidden state. Results mark such an agent.
    peeks: ClassVar[bool] = False
    #: What a reader of its results must know is assumed.
    assumption: ClassVar[str] = ""
