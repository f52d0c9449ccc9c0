"""The Python in the docs, and the notebook."""

import re
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_of_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    assert blocks
    exec("\n".join(blocks), {})


def test_the_notebook_runs_and_draws():
    notebook = nbformat.read(ROOT / "examples/konane.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"image/svg+xml", "image/png"} <= {kind for it in outputs for kind in it.get("data", {})}
