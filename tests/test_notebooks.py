"""Runs the notebooks. `python -m tests.test_notebooks [NAME...]` also saves their outputs."""

import os
import re
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import DATA, ROOT, needs_data

FOLDER = ROOT / "notebooks"
NOTEBOOKS = sorted(path.name for path in FOLDER.glob("*.ipynb"))
LARGEST_FILE = 400_000
LOCAL_PATH = re.compile(r"(?<![\w.])/(home|Users|root|tmp|usr|opt|var|work)/")


def read(name):
    return nbformat.read(FOLDER / name, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def executed(name):
    """With the local data folder, so that nothing is downloaded."""
    client = NotebookClient(
        read(name), timeout=900, record_timing=False, resources={"metadata": {"path": FOLDER}}
    )
    local = {"WTGPP_DATA": str(DATA.absolute()), "WTGPP_OFFLINE": "1", "PYTHONPATH": str(ROOT)}
    return client.execute(env=os.environ | local)


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def pictures(notebook):
    return sum("image/png" in output.get("data", ()) for output in outputs(notebook))


def marked(name):
    uses_data = any("datasets" in cell.source for cell in code_cells(read(name)))
    return pytest.param(name, marks=[needs_data] if uses_data else [])


@pytest.mark.parametrize("name", list(map(marked, NOTEBOOKS)))
def test_it_runs(name):
    assert pictures(executed(name)) == pictures(read(name))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_it_is_saved_whole_and_clean(name):
    notebook = read(name)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    assert pictures(notebook) and (FOLDER / name).stat().st_size < LARGEST_FILE
    for output in outputs(notebook):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not LOCAL_PATH.search(output.get("text") or output.data["text/plain"])


if __name__ == "__main__":
    for name in sys.argv[1:] or NOTEBOOKS:
        executed(name)  # so that no message about compiling is saved
        nbformat.write(executed(name), FOLDER / name)
