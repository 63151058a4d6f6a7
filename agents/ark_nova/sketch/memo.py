"""Results that many sketches share, kept for the time of one decision."""

from boardlab.agents.ark_nova.sketch.sketch import MEMOS, Scene
from boardlab.sim.kernels.jit import routine

_MIX = 0x2545F4914F6CDD1D


@routine
def key_of(first: int, second: int, third: int) -> int:
    """It wraps around at 64 bits, where two different keys do not meet in practice."""
    key = 1
    for part in (first, second, third):
        key = (key ^ part) * _MIX
        key ^= key >> 29
    return key


@routine
def is_known(scene: Scene, key: int) -> bool:
    memo = scene.memos[key & MEMOS - 1]
    return memo.key == key and memo.decision == scene.decision


@routine
def recalled(scene: Scene, key: int) -> float:
    return scene.memos[key & MEMOS - 1].value


@routine
def note(scene: Scene, key: int, value: float) -> None:
    memo = scene.memos[key & MEMOS - 1]
    memo.key, memo.decision, memo.value = key, scene.decision, value
