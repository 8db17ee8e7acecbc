"""PyMOL's own ray tracer, with no shadows or anti-aliasing."""
import os
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Sequence

from measure import HEIGHT, WIDTH, Figure, Finished, need, run, settled, written

SETTINGS = {"auto_show_lines": 0, "auto_show_nonbonded": 0, "auto_show_classified": 0,
            "auto_zoom": 0, "defer_builds_mode": 3, "pdb_hetatm_guess_valences": 0,
            "suspend_undo": 1, "pickable": 0, "antialias": 0, "ray_shadow": 0, "depth_cue": 0,
            "orthoscopic": 1, "opaque_background": 1, "hash_max": 300,
            "max_threads": len(os.sched_getaffinity(0))}
# What is needless where neither bonds nor secondary structure are drawn.
ATOMS_ONLY = [f"set {name}, {value}" for name, value in {
    "auto_classify_atoms": 0, "auto_dss": 0, "connect_mode": 1, "retain_order": 1}.items()]
STYLES = {"cartoon": ["show cartoon"],
          "ball-and-stick": ["set stick_radius, 0.15", "set sphere_scale, 0.25", "show sticks",
                             "show spheres"]}
# Two layers, whose sticks must meet the ribbons.
LAYERED = {"side chains": ["show cartoon", "set cartoon_side_chain_helper, 1",
                           "show sticks, polymer.protein"]}
# What a site gets beyond the preset. Shadows are PyMOL's default, and stand for occlusion.
FINISHES: dict[str, list[str]] = {
    "translucent ribbons and labels": [
        "set cartoon_transparency, 0.45",
        "label name CA and byres polymer within 4 of ({}), resn + resi"],
    "opaque, with shadows": ["set ray_shadow, 1"],
    "opaque, with no shadows": []}


def play(folder: Path, lines: Sequence[str]) -> Finished:
    settings = [f"set {name}, {value}" for name, value in SETTINGS.items()]
    (folder / "job.pml").write_text("\n".join([*settings, "bg_color white", *lines, ""]))
    # Its launcher takes the first Python on the path, which must be the one beside it.
    path = f"{Path(shutil.which(need('pymol')) or '').parent}:{os.environ['PATH']}"
    return run(["pymol", "-ckqy", "job.pml"], folder, {"PATH": path})


def load(structure: Path) -> str:
    return f"/cmd.load({str(structure)!r}, 'atoms', zoom=0)"


def save(name: str, width: int, height: int) -> list[str]:
    return ["zoom atoms, 2, complete=1", f"png {name}.png, {width}, {height}, ray=1"]


@cache
def picture(structure: Path, style: str) -> Figure:
    def once(folder: Path) -> Figure:
        done = play(folder, [load(structure), *(STYLES | LAYERED)[style],
                             *save("out", WIDTH, HEIGHT)])
        written(folder, "out.png")
        return done.figure

    return settled(once)


@cache
def site(structure: Path, ligand: str, finish: str) -> Figure:
    """Its ligand preset, anti-aliased as Gesso's picture is."""
    def once(folder: Path) -> Figure:
        done = play(folder, [load(structure), "/from pymol import preset",
                             "/preset.ligand_cartoon('atoms')", "set antialias, 1",
                             *(line.format(ligand) for line in FINISHES[finish]),
                             f"orient {ligand}", f"zoom {ligand}, 5",
                             f"png out.png, {WIDTH}, {HEIGHT}, ray=1"])
        written(folder, "out.png")
        return done.figure

    return settled(once)


@cache
def thumbnails(structures: tuple[Path, ...], side: int) -> Figure:
    """As spheres, in one process."""
    def once(folder: Path) -> Figure:
        lines = list(ATOMS_ONLY)
        for index, structure in enumerate(structures):
            lines += [load(structure), "show spheres", *save(str(index), side, side), "delete all"]
        done = play(folder, lines)
        written(folder, "*.png", len(structures))
        return done.figure

    return settled(once)


@cache
def selection(structure: Path, text: str) -> Figure:
    """The selection alone, without reading the file."""
    timed = (f"/import json, time; start = time.perf_counter(); n = cmd.select('s', {text!r}); "
             "print(json.dumps({'select_ms': 1000 * (time.perf_counter() - start), 'atoms': n}))")

    def once(folder: Path) -> Figure:
        done = play(folder, [*ATOMS_ONLY, load(structure), timed])
        return replace(done.timed("select_ms"), atoms=int(done.value("atoms")))

    return settled(once)
