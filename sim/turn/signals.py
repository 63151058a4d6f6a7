"""Signs in a turn game's play that its results may mislead, and the warnings that they call for."""

from collections.abc import Iterator, Mapping

SECRET_PICKS = "secret picks"
#: Moves with a choice in which all actions looked alike to an agent that looks one move ahead, and its other moves.
BLIND, SIGHTED = "blind", "sighted"
#: The rest of such a signal's name is a sentence.
REMARK = "remark"


def of_role(signal: str, role: str) -> str:
    """Return the name of a signal that is counted for each role."""
    return f"{signal}: {role}"


def remark(sentence: str) -> str:
    """Return the name of the signal that stands for this sentence."""
    return f"{REMARK}: {sentence}"


def secret_picks_warning(title: str) -> str:
    """Return the warning on a game in which seats pick in secret, one after the other."""
    return (
        f"In {title} a seat picks in secret, and the next one moves before that pick is shown. Agents that think ahead "
        "judge the last pick better than the first, so a seat advantage may be theirs and not the game's. "
        "If the seats really choose at once, define `together` and `play_together`."
    )


def cautions(title: str, signals: Mapping[str, int], has_heuristic: bool) -> Iterator[str]:
    """Yield the warnings that one cell's signals call for. They hold no figures, so that many cells give each once."""
    if signals.get(SECRET_PICKS):
        yield secret_picks_warning(title)
    parts = [(*name.partition(": ")[::2], count) for name, count in sorted(signals.items())]
    blind = [role for kind, role, count in parts if kind == BLIND and count > signals.get(of_role(SIGHTED, role), 0)]
    if blind:
        sighted = any(kind == SIGHTED and role not in blind for kind, role, _ in parts)
        where = f"the moves of {' and '.join(blind)}" if sighted else "its moves"
        fix = "Let `heuristic` tell more positions apart" if has_heuristic else "Give the game a `heuristic`"
        yield (
            f"greedy is blind in {title}: in most of {where} all actions look alike one move ahead, "
            f"so it picks by lot. {fix}, or use learned or mcts."
        )
    yield from (f"In {title}, {sentence}" for kind, sentence, _ in parts if kind == REMARK)
