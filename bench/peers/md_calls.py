"""md_calls.py JOB TOPOLOGY FILE [WORD...]: one job in MDAnalysis or MDTraj."""
import json
import sys
import time
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

# MDTraj holds this many frames at once. Of 1, 10 and 100 it is the fastest.
CHUNK = 10
UNWRAPPED_FRAMES = 3


def universe(topology: str, path: str) -> Any:
    return import_module("MDAnalysis").Universe(topology, path)


def write(topology: str, path: str, output: str, count: str) -> None:
    """The run's frames over and over, in the format of `output`."""
    run = universe(topology, path)
    name = "NCDF" if output.endswith(".nc") else None
    with import_module("MDAnalysis").Writer(output, run.atoms.n_atoms, format=name) as writer:
        for frame in range(int(count)):
            step = run.trajectory[frame % len(run.trajectory)]
            step.data["step"] = step.time = frame
            writer.write(run.atoms)


def report(start: float, frames: int, total: float = 0) -> None:
    print(json.dumps({"ms": 1000 * (time.perf_counter() - start) / frames, "sum": total}))


def mdanalysis(topology: str, path: str) -> None:
    run = universe(topology, path)
    start = time.perf_counter()
    total = sum(float(step.positions.sum()) for step in run.trajectory)
    report(start, len(run.trajectory), total)


def mdtraj(_: str, path: str) -> None:
    """Through the file's own class, which makes no Trajectory objects."""
    angstroms = 10 if Path(path).suffix in (".xtc", ".trr") else 1
    with import_module("mdtraj").open(path) as file:
        start, frames, total = time.perf_counter(), 0, 0.0
        while len(positions := file.read(CHUNK)[0]):
            frames += len(positions)
            total += angstroms * float(positions.sum())
    report(start, frames, total)


def unwrap(topology: str, path: str, selection: str) -> None:
    """The bonds are found before the clock starts. They are not sought between two waters."""
    changes = import_module("MDAnalysis.transformations")
    run, first = universe(topology, path), universe(topology, path)
    run.select_atoms("protein").guess_bonds()
    oxygens = run.select_atoms("name OW").indices
    run.add_bonds([(oxygen, oxygen + step) for oxygen in oxygens for step in (1, 2, 3)])
    moved = run.select_atoms(selection)
    run.trajectory.add_transformations(
        changes.unwrap(moved),
        changes.fit_rot_trans(run.select_atoms("name CA"), first.select_atoms("name CA")))
    start = time.perf_counter()
    total = sum(float(step.positions.sum()) for step in run.trajectory[:UNWRAPPED_FRAMES])
    report(start, UNWRAPPED_FRAMES, total)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    globals()[sys.argv[1]](*sys.argv[2:])
