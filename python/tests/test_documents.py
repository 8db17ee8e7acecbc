"""The manual and the notebook."""
import base64
import os
import sys
import unittest
from pathlib import Path

import nbclient
import nbformat
from support import ROOT, Case


class Documents(Case):
    def test_the_notebook_runs_and_shows_pictures(self):
        notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
        nbformat.validate(notebook)
        kernel = Path("kernels/tested/kernel.json")
        kernel.parent.mkdir(parents=True)
        kernel.write_text('{"argv": ["%s", "-m", "ipykernel", "-f", "{connection_file}"], '
                          '"display_name": "tested", "language": "python"}' % sys.executable)
        os.environ.update(JUPYTER_PATH=os.getcwd(), IPYTHONDIR=os.getcwd())
        nbclient.execute(notebook, kernel_name="tested")
        shown = [output.data["image/png"] for cell in notebook.cells
                 for output in cell.get("outputs", []) if "image/png" in output.get("data", {})]
        self.assertEqual(len(set(shown)), 6)
        for picture in shown:
            self.assertTrue(base64.b64decode(picture).startswith(b"\x89PNG"))

    def test_every_recipe_gives_the_commands_bytes(self):
        log = Path("compared.txt").resolve()
        self.run_program(Path(os.environ["GESSO_BUILD"], "tests/test_docs"), TWIN_LOG=str(log),
                         GESSO_DOCS_COMMAND=str(ROOT / "python/tests/twin.py"),
                         GESSO_DOCS_PYTHON=sys.executable)
        verdicts = log.read_text().splitlines()
        self.assertEqual([line for line in verdicts if not line.startswith("same")], [])
        self.assertGreater(len(verdicts), 25)


if __name__ == "__main__":
    unittest.main()
