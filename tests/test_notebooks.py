import re
from pathlib import Path

import nbformat
import pytest

from notebooks import executed

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
SMALL = {"5-ark-nova": 2, "6-learning": 40, "7-diagnosis": 30}
pytestmark = pytest.mark.slow


def pictures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    remarks = [output.text for output in outputs if output.get("name") == "stderr"]
    assert [remark for remark in remarks if not remark.startswith("Compiling")] == []
    return sum("image/png" in output.get("data", ()) for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_at_a_small_size_and_is_stored_with_its_outputs(path):
    stored = nbformat.read(path, as_version=4)
    assert pictures(executed(path, games=SMALL.get(path.stem, 200))) == pictures(stored) > 0
    counts = [cell.execution_count for cell in stored.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert not re.search(r"""["' ]/(tmp|home|root|work|Users)/""", path.read_text("utf-8"))
