"""Intel's Embree, through bench/embree.c. Building its tree and writing a file are not counted."""
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inputs import Flat, kept
from measure import HEIGHT, WIDTH, Absent, Figure, run, scratch
from views import View

FRAMES = 20
FEW_RAYS, MANY_RAYS = 16, 256
# Van der Waals radii. Other elements are drawn as carbon.
RADII = {"C": 1.7, "H": 1.2, "N": 1.55, "O": 1.52, "P": 1.8, "S": 1.8}


@dataclass(frozen=True)
class Traced:
    figure: Figure
    shares: NDArray[np.uint8]  # by row and pixel: of the sky, of the light, and 255 for no hit


def spheres_file(flat: Flat) -> Path:
    def write(path: Path) -> None:
        radii = [RADII.get(atom.element, RADII["C"]) for atom in flat.atoms.unit]
        spheres = np.empty((*flat.atoms.positions.shape[:2], 4), np.float32)
        spheres[..., :3], spheres[..., 3] = flat.atoms.positions, radii
        path.write_bytes(spheres.tobytes())

    return kept(flat.stem.with_suffix(".spheres"), write)


@cache
def trace(build: Path, flat: Flat, view: View, rays: int = 0, frames: int = FRAMES) -> Traced:
    program = build / "bench/embree"
    if not program.exists():
        raise Absent("Embree 3 was not found when the build was configured")
    with scratch() as folder:
        numbers = map(str, (rays, frames, *view.target, view.distance))
        done = run([program, spheres_file(flat), *numbers], folder)
        shares = np.frombuffer((folder / "shares.rgb").read_bytes(), np.uint8)
        return Traced(done.timed("frame_ms"), shares.reshape(HEIGHT, WIDTH, 3))
