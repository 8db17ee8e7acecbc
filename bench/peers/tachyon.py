"""Tachyon, a ray tracer. Converting atoms to its scene format is not counted."""
from functools import cache
from pathlib import Path
from typing import Optional

import numpy as np

from atom_files import NO_SERIAL, XYZ, Layout, write_text
from atoms import Atom, Atoms
from inputs import Flat, kept
from measure import HEIGHT, WIDTH, Figure, Word, need, run, settled, written
from peers import TURN_DEGREES
from views import ATOM_MARGIN, HALF_HEIGHT, View, box, triple

# Van der Waals radius and colour. Other elements are drawn as carbon.
ELEMENTS = {"C": (1.7, "0.7 0.7 0.7"), "H": (1.2, "1 1 1"), "N": (1.55, "0.2 0.3 1"),
            "O": (1.52, "1 0.1 0.1"), "P": (1.8, "1 0.5 0"), "S": (1.8, "1 0.9 0.2")}
PLAIN = ("-mediumshade",)
OCCLUDED = ("-fullshade", "-rescale_lights", "0.3", "-add_skylight", "0.9",
            "-skylight_samples", "12")


def sphere(atom: Atom) -> str:
    element = atom.element if atom.element in ELEMENTS else "C"
    return f"{NO_SERIAL}Sphere Center {XYZ} Rad {ELEMENTS[element][0]} {element}_atom"


def spheres_file(flat: Flat) -> Path:
    """Tachyon's axes are left-handed, so z is negated here and in every camera."""
    def write(path: Path) -> None:
        mirrored = Atoms(flat.atoms.unit, flat.atoms.positions * (1, 1, -1))
        write_text(path, mirrored, Layout(sphere))

    return kept(flat.stem.with_suffix(".tachyon"), write)


def lens(flat: Flat, view: Optional[View]) -> tuple[str, View]:
    """With no view, the whole model's bounding sphere fills the height, orthographically."""
    if view:
        return f"Perspective Zoom {0.5 / HALF_HEIGHT}", view
    center = box(flat)[0]
    radius = ATOM_MARGIN + np.linalg.norm(flat.atoms.positions - center, axis=2).max()
    return f"Orthographic Zoom {0.5 / radius}", View(triple(center), 2 * radius)


def camera(view: View, frame: int) -> tuple[str, str]:
    """The direction of view and the eye."""
    angle = np.radians(TURN_DEGREES * frame)
    ahead = np.array([-np.sin(angle), 0, np.cos(angle)])
    eye = np.array(view.target) * (1, 1, -1) - view.distance * ahead
    return XYZ % tuple(ahead), XYZ % tuple(eye)


def set_scene(folder: Path, flat: Flat, view: Optional[View], size: tuple[int, int],
              frame_count: int) -> list[Word]:
    projection, view = lens(flat, view)
    cameras = [camera(view, frame) for frame in range(frame_count)]
    # After a final newline it would draw the last camera twice.
    (folder / "cameras").write_text("\n".join(f"{ahead} 0 1 0 {eye}" for ahead, eye in cameras))
    (folder / "spheres").symlink_to(spheres_file(flat))
    (folder / "scene.dat").write_text("\n".join([
        f"Begin_Scene\nResolution {size[0]} {size[1]}",
        f"Camera\nProjection {projection}\nAspectratio 1\nAntialiasing 0\nRaydepth 2",
        f"Center {cameras[0][1]}\nViewdir {cameras[0][0]}\nUpdir 0 1 0\nEnd_Camera",
        "Background 1 1 1\nDirectional_Light Direction 0.4 -0.5 1 Color 1 1 1",
        *(f"TexDef {element}_atom Ambient 0.1 Diffuse 0.9 Specular 0 Opacity 1 Color {color} "
          "TexFunc 0" for element, (_, color) in ELEMENTS.items()),
        "Include spheres\nEnd_Scene\n"]))
    return [need("tachyon-nox", "tachyon"), "scene.dat", "-aasamples", "0"]


@cache
def picture(flat: Flat, size: tuple[int, int] = (WIDTH, HEIGHT)) -> Figure:
    """With occlusion."""
    def once(folder: Path) -> Figure:
        command = set_scene(folder, flat, None, size, 1)
        done = run([*command, *OCCLUDED, "-format", "PNG", "-o", "out.png"], folder)
        written(folder, "out.png")
        return done.figure

    return settled(once)


@cache
def frame(flat: Flat, view: Optional[View] = None, size: tuple[int, int] = (WIDTH, HEIGHT),
          shading: tuple[str, ...] = PLAIN, frames: int = 6) -> Figure:
    """The median gap between its files, which leaves out reading and building the grid."""
    def once(folder: Path) -> Figure:
        command = set_scene(folder, flat, view, size, frames + 1)
        done = run([*command, *shading, "-camfile", "cameras", "-format", "PPM",
                    "-o", "frame%04d.ppm"], folder)
        times = [path.stat().st_mtime for path in written(folder, "frame*.ppm", frames + 1)]
        return done.figure.lasting(float(np.median(np.diff(times))))

    return settled(once, runs=1)
