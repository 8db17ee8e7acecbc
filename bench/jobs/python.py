"""The Python package."""
import sys
from functools import partial
from pathlib import Path
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from measure import Absent, Figure, median, need
from table import Goal, Job, faster, within

TITLE = "From Python"
PROGRAM = Path(__file__).resolve().parent.parent / "python_calls.py"


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    package = gesso.build / "python"

    def call(job: str, key: str = "protein") -> Figure:
        if not package.is_dir():
            raise Absent("the package is not built: make wheel")
        runs = gesso.repeat([sys.executable, PROGRAM, job, inputs.structure(key), package],
                            lambda _: 0)
        return median([done.timed("ms") for done in runs])

    def command(key: str) -> Figure:
        return gesso.picture(inputs.structure(key))

    def pymol() -> Figure:
        need("pymol")
        return call("pymol")

    yield Job("`import gesso`, after NumPy", lambda: call("import"),
              goals=[Goal("under 30 ms", lambda ours, _: ours.seconds < 0.03)])
    yield Job("A small protein as cartoon, to an 800x600 array", lambda: call("array"),
              "PyMOL's Python API", pymol, [faster(5)])
    for key, name in ("protein", "The small protein"), ("2btv", "2BTV"):
        yield Job(f"{name}, `render().save()`", partial(call, "save", key), "The command",
                  partial(command, key), [within(1.1)])
    yield Job("1 M spheres from NumPy, to an 800x600 array", lambda: call("particles"))
