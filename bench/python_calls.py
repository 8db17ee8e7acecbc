"""python_calls.py JOB FILE PACKAGE_FOLDER: one job in Python. It prints its time as JSON."""
import importlib
import io
import json
import statistics
import sys
import time
from typing import Any, Callable

from peers.pymol import SETTINGS

SIZE = 800, 600
CALLS = 5


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def median_after_one(call: Callable[[], object]) -> float:
    call()
    return statistics.median(timed(call) for _ in range(CALLS))


def checked(array: Any) -> None:
    assert array.shape[:2] == SIZE[::-1] and array[::8, ::8, :3].std() > 10, "nothing was drawn"


def with_pymol(structure: str) -> float:
    """From the file to an array, by its ray tracer with no shadows or anti-aliasing."""
    numpy, image = map(importlib.import_module, ("numpy", "PIL.Image"))
    cmd = importlib.import_module("pymol.cmd")
    for name, value in SETTINGS.items():
        cmd.set(name, value)

    def draw() -> None:
        cmd.load(structure, "atoms", zoom=0)
        cmd.show("cartoon")
        cmd.zoom("atoms", 2, complete=1)
        checked(numpy.asarray(image.open(io.BytesIO(cmd.png(None, *SIZE, ray=1)))))
        cmd.delete("all")

    return median_after_one(draw)


def with_gesso(job: str, structure: str) -> float:
    # The package's folder comes first, since a module here has its name.
    sys.path.insert(0, sys.argv[3])
    numpy = importlib.import_module("numpy")
    start = time.perf_counter()
    gesso = importlib.import_module("gesso")
    if job == "import":
        return time.perf_counter() - start
    if job == "array":
        return median_after_one(
            lambda: checked(gesso.render(structure, style="cartoon", size=SIZE).array))
    if job == "particles":
        points = numpy.random.default_rng(1).random((1_000_000, 3))
        return median_after_one(lambda: checked(
            gesso.render(gesso.Particles(200 * points, colors=points), size=SIZE).array))
    return timed(lambda: gesso.render(structure).save("out.png"))


if __name__ == "__main__":
    seconds = with_pymol(sys.argv[2]) if sys.argv[1] == "pymol" else with_gesso(*sys.argv[1:3])
    print(json.dumps({"ms": 1000 * seconds}))
