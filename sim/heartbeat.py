"""Whose move it is in this process, so that a watchdog can tell a long run from a move that never ends."""

#: The role, or "" for the game's own code, and the game if there is just one. Every step makes a new tuple.
beat: tuple[str, int | None] = ("", None)


def mark(role: str, game: int | None = None) -> None:
    """Record that `role` now moves, in `game` if there is just one. The role "" is the game's own code."""
    global beat
    beat = (role, game)
