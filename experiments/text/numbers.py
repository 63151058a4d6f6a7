"""Figures and lists as people read them."""

from collections.abc import Iterable, Sequence
from math import isnan

MISSING = "-"


def percent(rate: float, decimals: int) -> str:
    """Write a rate as a percentage without the % sign. It is never rounded to 0 or 100, but to "<0.1" or ">99.9"."""
    step = 10.0**-decimals
    if isnan(rate):
        return MISSING
    if 0 < 100 * rate <= step / 2:
        return f"<{step:.{decimals}f}"
    if 100 - step / 2 <= 100 * rate < 100:
        return f">{100 - step:.{decimals}f}"
    return f"{100 * rate:.{decimals}f}"


def points(effect: float, decimals: int) -> str:
    """Write a difference of rates in percentage points, with its sign unless it is exactly 0."""
    return f"{100 * effect:+.{decimals}f}" if effect else f"{0:.{decimals}f}"


def rate_span(low: float, high: float, decimals: int) -> str:
    """Write a rate's interval in percent, as in "41.2-43.0", or a dash if it is missing."""
    return MISSING if isnan(low) else f"{percent(low, decimals)}-{percent(high, decimals)}"


def point_span(low: float, high: float, decimals: int) -> str:
    """Write an effect's interval in percentage points, as in "-0.4 to +1.2"."""
    return f"{points(low, decimals)} to {points(high, decimals)}"


def decimals_for(lows: Iterable[float], highs: Iterable[float]) -> int:
    """Return how many decimals of a percent to show: 1, or more if even the widest interval would hardly show."""
    widest = max((high - low for low, high in zip(lows, highs, strict=True) if not isnan(low)), default=1)
    return 1 if widest >= 0.0025 or not widest else 2 if widest >= 0.00025 else 3


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 game" or "2,000 games"."""
    return f"{count} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str], most: int = 8, between: str = ", ") -> str:
    """Join items as in "a, b and c". Those after the first `most` are only counted, as in "and 5 more"."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return f"{between.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def capitalized(text: str) -> str:
    """Return the text with a capital first letter, and the others as they are."""
    return text[:1].upper() + text[1:]
