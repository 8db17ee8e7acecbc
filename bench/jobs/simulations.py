"""Trajectories of a solvated protein, beside MDAnalysis and MDTraj, and crystals."""
import gzip
import sys
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Iterator

from gesso import Gesso
from inputs import Inputs, kept
from measure import Absent, Failed, Figure, Finished, Word, run, scratch
from table import Job, faster, within

TITLE = "Simulations: adenylate kinase in water, 47,681 atoms"
PROGRAM = Path(__file__).resolve().parent.parent / "peers" / "md_calls.py"
FORMATS = {"xtc": "XTC", "trr": "TRR", "dcd": "DCD", "nc": "NetCDF"}
FRAMES, MANY_FRAMES = 100, 1000


@cache
def call(*words: Word) -> Finished:
    for module in "MDAnalysis", "mdtraj":
        if not find_spec(module):
            raise Absent(f"{module} is not installed")
    with scratch() as folder:
        return run([sys.executable, PROGRAM, *words], folder)


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def public(name: str) -> Path:
        path = inputs.data / "simulations" / name
        if not path.is_file():
            raise Absent(f"there is no {name} under GESSO_TEST_DATA")
        return path.resolve()

    def copied(name: str) -> Path:
        """The peers write their indices beside a file."""
        def write(path: Path) -> None:
            stored = public(name).read_bytes()
            path.write_bytes(gzip.decompress(stored) if name.endswith(".gz") else stored)

        return kept(inputs.folder / name.removesuffix(".gz"), write)

    def files(suffix: str, frames: int = FRAMES) -> tuple[Path, Path]:
        topology = copied("adk_dodecahedron.gro.gz")

        def write(path: Path) -> None:
            call("write", topology, copied("adk_dodecahedron.xtc"), path, str(frames))

        return topology, kept(inputs.folder / f"adk.{frames}.{suffix}", write)

    def ours(job: str, suffix: str, frames: int = FRAMES) -> Figure:
        return gesso.program("trajectories", "ms", job, *files(suffix, frames))

    def faster_reader(suffix: str) -> Figure:
        runs = [call(peer, *files(suffix)) for peer in ("mdanalysis", "mdtraj")]
        total = gesso.value("trajectories", "sum", "read", *files(suffix))
        if any(abs(done.value("sum") - total) > 1e-4 * total for done in runs):
            raise Failed("the sums of the coordinates differ")
        return min((done.timed("ms") for done in runs), key=lambda figure: figure.seconds)

    def unwrapped(selection: str) -> Figure:
        return call("unwrap", *files("xtc"), selection).timed("ms")

    drawn = partial(ours, "draw", "xtc")
    yield Job("A frame read, made whole, aligned and drawn as a cartoon", drawn,
              "MDAnalysis, with no drawing", partial(unwrapped, "protein or resname SOL"),
              [faster(5)])
    yield Job("The same", drawn, "MDAnalysis, leaving the water split",
              partial(unwrapped, "protein"))
    for suffix, name in FORMATS.items():
        yield Job(f"Reading a frame of {name}", partial(ours, "read", suffix),
                  "The faster of MDAnalysis and MDTraj", partial(faster_reader, suffix),
                  [faster(1)])
    for suffix, name in FORMATS.items():
        yield Job(f"To the last of 1,000 frames of {name}",
                  partial(ours, "seek", suffix, MANY_FRAMES), "Gesso, 100 frames",
                  partial(ours, "seek", suffix), [within(2)], is_slow=True)
    yield Job("UiO-66 as a 10x10x10 supercell, to PNG",
              lambda: gesso.picture(public("uio66.cif"), "--supercell", "10x10x10"),
              "Gesso, one cell", lambda: gesso.picture(public("uio66.cif")))
