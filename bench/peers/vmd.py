"""VMD's Gaussian surface, QuickSurf, at 1 Å, drawn by its own ray tracer with no display."""
from functools import cache
from pathlib import Path

from measure import HEIGHT, WIDTH, Figure, need, run, settled, written

SCRIPT = """
display update off
axes location off
display nearclip set 0.01
display projection Orthographic
display depthcue off
mol new atoms.pdb autobonds off filebonds off waitfor all
mol delrep 0 top
mol representation QuickSurf 1.0 0.5 1.0 0
mol color ColorID 0
mol addrep top
display update
display resetview
render aasamples TachyonInternal 0
display update on
render TachyonInternal out.tga
quit
"""
SETTINGS = {"VMDMAXAASAMPLES": "0", "VMDNOCUDA": "1", "VMDNOOPTIX": "1"}


@cache
def picture(pdb: Path) -> Figure:
    """To a TGA file, which spares it the time of a PNG."""
    def once(folder: Path) -> Figure:
        (folder / "atoms.pdb").symlink_to(pdb)
        (folder / "draw.tcl").write_text(SCRIPT)
        # Some builds crash as they exit, so the picture alone tells of success.
        done = run(["sh", "-c", f"{need('vmd')} -dispdev text -startup /dev/null "
                    f"-size {WIDTH} {HEIGHT} -e draw.tcl || true"], folder, SETTINGS)
        written(folder, "out.tga")
        return done.figure

    return settled(once)
