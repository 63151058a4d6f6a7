"""Networks and courses as .npz files: plain arrays and one text of JSON, and never a pickle."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from math import isfinite
from typing import Any

import numpy as np

from boardlab.agents.learned.course import TERMS, Counts, Course
from boardlab.agents.learned.features import SEATS_KEY
from boardlab.agents.learned.layers import FIRST_FEATURE, UNITS
from boardlab.agents.learned.learner import Learner
from boardlab.agents.learned.network import Manner, Network
from boardlab.agents.learned.rewards import Aim
from boardlab.sim.errors import BadInput

FORMAT = 1
MOST_BYTES = 512 * 2**20
_PARTS = ("layout", "keys", "scales", "weights")

#: A network, with facts on where it comes from.
Labelled = tuple[Network, Mapping[str, Any]]


def dump_players(players: Sequence[Labelled], **more: Any) -> bytes:
    """Return the file for some networks. `more` are further arrays."""
    about = [{**facts, "manner": asdict(network.manner)} for network, facts in players]
    arrays = {f"{part}_{at}": getattr(one, part) for at, (one, _) in enumerate(players) for part in _PARTS}
    np.savez(file := io.BytesIO(), about=json.dumps({"format": FORMAT, "players": about}), **arrays, **more)
    return file.getvalue()


def load_players(content: bytes) -> list[Labelled]:
    """Return a file's networks, or raise `BadInput`. Kernels check no index, so every shape is checked here."""
    try:
        if sum(one.file_size for one in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MOST_BYTES:
            raise ValueError("too large")
        arrays = np.load(io.BytesIO(content), allow_pickle=False)
        about = json.loads(str(arrays["about"]))
        players = about["players"] if about["format"] == FORMAT else []
        loaded = [(_network(arrays, at, facts["manner"]), facts) for at, facts in enumerate(players)]
        if about["format"] <= FORMAT and not loaded:
            raise ValueError("no player")
    except Exception:  # numpy and zipfile have many errors for a damaged file
        raise BadInput("is damaged, or is no trained player.", "Write one with `boardlab learn --write`.") from None
    if not loaded:
        raise BadInput(f"has format {about['format']}, which a later boardlab wrote.", "Upgrade boardlab.")
    return loaded


def _network(arrays: Mapping[str, Any], at: int, manner: Mapping[str, Any]) -> Network:
    kinds = (np.int64, np.int64, np.float32, np.float32)
    layout, keys, scales, weights = (
        arrays[f"{part}_{at}"].astype(kind, order="C", casting="equiv")
        for part, kind in zip(_PARTS, kinds, strict=True)
    )
    rows, aim = FIRST_FEATURE + len(keys), manner["aim"]
    aim = Aim(float(aim["middle"]), float(aim["spread"]), bool(aim["for_score"]))
    shapes = (layout.shape[1:], keys.ndim, scales.shape, weights.shape) == ((2,), 1, (rows, 2), (rows, UNITS))
    numbers = np.isfinite(scales).all() and np.isfinite(weights).all() and isfinite(aim.middle) and aim.spread > 0
    if not (shapes and numbers and layout[0, 0] == SEATS_KEY and layout[0, 1] > 0):
        raise ValueError("no network")
    manner_of = Manner(bool(manner["mixes"]), bool(manner["has_luck"]), int(manner["patience"]), aim)
    return Network(layout, keys, scales, weights, manner_of)


def dump_course(course: Course) -> bytes:
    """Return the file for a course between two terms. A finished one needs no memory of the optimiser."""
    facts = {"games": course.games, "seed": course.seed, "rivals": course.rivals, "counts": asdict(course.counts)}
    players: list[Labelled] = [(course.learner.network(), facts), *((stage, {}) for stage in course.stages)]
    if course.counts.term == TERMS:
        return dump_players(players)
    return dump_players(players, adam=course.learner.state[2:], steps=course.learner.steps, mean=course.mean)


def load_course(content: bytes) -> Course:
    """Return the course in a file, or raise `BadInput`."""
    (network, facts), *stages = load_players(content)
    try:
        course = Course(Learner.of(network), facts["games"], facts["seed"], facts["rivals"], Counts(**facts["counts"]))
        course.stages = [stage for stage, _ in stages]
        if course.counts.term < TERMS:
            arrays = np.load(io.BytesIO(content), allow_pickle=False)
            course.learner.state[2:], course.learner.steps[:] = arrays["adam"], arrays["steps"]
            course.mean = arrays["mean"]
    except Exception:
        raise BadInput("is damaged, or is no training.", "Delete it.") from None
    return course
