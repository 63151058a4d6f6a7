"""Figures and lists as people read them."""

from collections.abc import Iterable, Sequence
from math import isnan

MISSING = "-"


def percent(rate: float, decimals: int) -> str:
    """Only never is 0, and only always is 100."""
    step = 10.0**-decimals
    if isnan(rate):
        return MISSING
    if 0 < 100 * rate <= step / 2:
        return f"<{step:.{decimals}f}"
    if 100 - step / 2 <= 100 * rate < 100:
        return f">{100 - step:.{decimals}f}"
    return f"{100 * rate:.{decimals}f}"


def points(effect: float, decimals: int) -> str:
    """With its sign, unless it is exactly 0."""
    return f"{100 * effect:+.{decimals}f}" if effect else f"{0:.{decimals}f}"


def rate_span(low: float, high: float, decimals: int) -> str:
    return MISSING if isnan(low) else f"{percent(low, decimals)}-{percent(high, decimals)}"


def point_span(low: float, high: float, decimals: int) -> str:
    return f"{points(low, decimals)} to {points(high, decimals)}"


def decimals_for(lows: Iterable[float], highs: Iterable[float]) -> int:
    """One decimal of a percent, and more where even the widest interval would hardly show with that."""
    widest = max((high - low for low, high in zip(lows, highs, strict=True) if not isnan(low)), default=1)
    return 1 if widest >= 0.0025 or not widest else 2 if widest >= 0.00025 else 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str], most: int = 8, between: str = ", ") -> str:
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return f"{between.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)
