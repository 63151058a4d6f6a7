"""Results that many sketches share, kept for the time of one decision."""

from boardlab.agents.ark_nova.sketch.sketch import MEMOS, Scene
from boardlab.sim.kernels.jit import routine

_MIX = 0x2545F4914F6CDD1D


@routine
def key_of(first: int, second: int, third: int) -> int:
    """Hash three numbers into a key. It wraps around at 64 bits, where two keys do not collide in practice."""
    key = 1
    for part in (first, second, third):
        key = (key ^ part) * _MIX
        key ^= key >> 29
    return key


@routine
def is_known(scene: Scene, key: int) -> bool:
    """Return whether a value was stored under `key` during this decision, and is still there."""
    memo = scene.memos[key & MEMOS - 1]
    return memo.key == key and memo.decision == scene.decision


@routine
def recalled(scene: Scene, key: int) -> float:
    """Return the value that is stored under `key`. The caller checks `is_known` first."""
    return scene.memos[key & MEMOS - 1].value


@routine
def note(scene: Scene, key: int, value: float) -> None:
    """Store a value under `key` for this decision, replacing any other that shares its place in the table."""
    memo = scene.memos[key & MEMOS - 1]
    memo.key, memo.decision, memo.value = key, scene.decision, value
