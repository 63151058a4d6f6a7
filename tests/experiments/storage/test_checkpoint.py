import warnings
from itertools import combinations
from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from known import tally_of

from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.checkpoint import TALLY, Checkpoint
from boardlab.experiments.storage.encoding import records_body, records_in, tally_body, tally_in
from boardlab.experiments.storage.ranges import Pieces, gaps, widest_cover
from boardlab.sim.game import Metric, Outcomes

SPANS = st.lists(
    st.builds(lambda start, size: range(start, start + size), st.integers(0, 20), st.integers(0, 9)), max_size=7
)


@given(SPANS, st.integers(1, 25))
def test_a_cover_and_its_gaps_hold_each_game_once_and_no_cover_holds_more(spans, stop):
    cover = widest_cover(spans, stop)
    assert sorted(game for games in cover + gaps(cover, stop) for game in games) == list(range(stop))
    every = ([game for one in some for game in one] for size in range(8) for some in combinations(spans, size))
    most = max(len(games) for games in every if len(set(games)) == len(games) and max(games, default=0) < stop)
    assert sum(map(len, cover)) == most


@given(SPANS, st.integers(1, 25))
def test_gaps_between_overlapping_spans(spans, stop):
    assert [game for gap in gaps(spans, stop) for game in gap] == sorted(set(range(stop)).difference(*spans))


@given(
    st.lists(st.tuples(st.booleans(), st.integers(-(2**62), 2**62) | st.integers(-129, 129)), min_size=1, max_size=20)
)
def test_bodies_give_back_what_went_in(games):
    won, score = (np.array(column) for column in zip(*games, strict=True))
    seat = Outcomes(won * 420, won * 3, {"score": score}, {"wins": 840})
    outcomes = Outcomes(won, won * 3, {"score": score}, seats=[seat], sums={"pairs": np.outer(won, score)})
    tally = Tally.of(outcomes, np.arange(len(won)), [Metric("mean_score", "score", "score")])
    back = tally_in(tally_body(tally))
    for one, other in ((tally, back), (tally.seats[0], back.seats[0])):
        assert (one.games, one.counts, one.products, one.units) == (
            other.games,
            other.counts,
            other.products,
            other.units,
        )
        assert other.lane_wins.dtype == np.int64
        assert (one.lane_wins == other.lane_wins).all()
    assert (back.sums["pairs"] == tally.sums["pairs"]).all()
    table, own = (records_in(records_body(outcomes), seat) for seat in (0, 1))
    assert (table["won"].tolist(), table["score"].tolist()) == (won.tolist(), score.tolist())
    assert own["won"].tolist() == (won / 2).tolist()


def test_blocks_in_any_order_end_as_one_row(tmp_path):
    checkpoint = Checkpoint(tmp_path / "file")
    pieces = Pieces(checkpoint, "key")
    for start in Random(1).sample(range(0, 90, 3), 30):
        pieces.add(range(start, start + 3), tally_of([True, False, start < 30]))
        if start % 2:
            checkpoint.save()
    checkpoint.save()
    assert checkpoint.spans(TALLY, "key") == [range(90)]
    assert tally_in(checkpoint.read(TALLY, "key", range(90))).wins == 40
    checkpoint.close()


def test_whatever_bytes_are_damaged_no_wrong_row_is_read_and_saving_goes_on(tmp_path):
    path, luck = tmp_path / "file", Random(1)
    rows = {(f"key{row % 7}", range(10 * row, 10 * row + 10)): luck.randbytes(300) for row in range(40)}
    checkpoint = Checkpoint(path)
    for (key, games), body in rows.items():
        checkpoint.keep(TALLY, key, games, lambda body=body: body)
    checkpoint.save()
    checkpoint.close()
    sound, losses = path.read_bytes(), 0
    for place in [*range(16, 60), *luck.sample(range(len(sound)), 100)]:
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 1 << luck.randrange(8)]) + sound[place + 1 :])
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            checkpoint = Checkpoint(path)
        keys = {key for key, _ in rows}
        read = {(key, one): checkpoint.read(TALLY, key, one) for key in keys for one in checkpoint.spans(TALLY, key)}
        assert read.items() <= rows.items()
        assert read == rows or said
        losses += read != rows
        checkpoint.keep(TALLY, "new", range(1), lambda: bytes(9_000))
        checkpoint.save()
        checkpoint.close()
    assert losses > 30
