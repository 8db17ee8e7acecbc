"""Where each job's input comes from. Generated files are kept in the build folder."""
import gzip
import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Callable, Optional

import atoms
import image_files
from atom_files import LAYOUTS, write_dcd, write_text
from measure import Absent
from mesh_files import write_glb, write_mesh

# By flag: what it is, and its name in the public data set.
STRUCTURES = {
    "2btv": ("2BTV, the bluetongue virus core", "molecules/2btv.pdb.gz"),
    "1m4x": ("1M4X, the PBCV-1 capsid", "molecules/1m4x.cif.gz"),
    "6zu5": ("6ZU5, a ribosome", "molecules/6zu5.cif.gz"),
    "protein": ("a protein of about 5,000 atoms, such as 4HHB", "molecules/4hhb.pdb"),
    "2buk": ("2BUK, a small capsid", "molecules/2buk.pdb"),
    "5cvz": ("5CVZ, another", "molecules/5cvz_refmac.pdb"),
    "bunny": ("the Stanford bunny, of 69,000 triangles", "meshes/stanford-bunny.obj"),
    "scan": ("a scanned mesh of about 270,000 triangles, such as Igea", "meshes/igea.ply"),
}
MILLION = 1_000_000


def kept(path: Path, write: Callable[[Path], None]) -> Path:
    """Makes the file unless an earlier run did. An interrupted run leaves no half of one."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name("partial-" + path.name)
        write(partial)
        partial.rename(path)
    return path


@dataclass(frozen=True, eq=False)
class Flat:
    """Atoms with no assembly, in whichever format a program reads."""
    stem: Path
    make: Callable[[], atoms.Atoms]

    @cached_property
    def atoms(self) -> atoms.Atoms:
        return self.make()

    def file(self, suffix: str = "pdb") -> Path:
        return kept(self.stem.with_suffix("." + suffix),
                    lambda path: write_text(path, self.atoms, LAYOUTS[suffix]))

    def trajectory(self, frames: int) -> Path:
        return kept(self.stem.with_suffix(f".{frames}.dcd"),
                    lambda path: write_dcd(path, self.atoms, frames))


@dataclass(frozen=True, eq=False)
class Inputs:
    folder: Path
    data: Path
    named: dict[str, Optional[Path]]

    def structure(self, key: str) -> Path:
        path = self.named[key] or self.data / STRUCTURES[key][1]
        if not path.is_file():
            raise Absent(f"give a file with --{key}")
        return path.resolve()

    @cache
    def flat(self, key: str, count: int = 0) -> Flat:
        """A structure's whole assembly, or about `count` atoms of it."""
        source = self.structure(key)
        digest = hashlib.sha256(source.read_bytes()).hexdigest()[:8]

        def make() -> atoms.Atoms:
            return self.flat(key).atoms.about(count) if count else atoms.read_assembly(source)

        return Flat(self.folder / f"{key}-{digest}-{count or 'all'}", make)

    def unit(self, key: str) -> Path:
        """The atoms of a gzipped PDB file as stored, with no assembly."""
        def write(path: Path) -> None:
            with gzip.open(self.structure(key), "rt") as packed:
                path.write_text("".join(line for line in packed if line.startswith("ATOM")))

        return kept(self.flat(key).stem.with_suffix(".unit.pdb"), write)

    @cache
    def water(self) -> Flat:
        return Flat(self.folder / "water", lambda: atoms.water_box(70))

    @cache
    def filament(self) -> Flat:
        return Flat(self.folder / "filament", lambda: atoms.filament(340, 3000))

    def proteins(self, count: int) -> tuple[Path, ...]:
        """The small protein under that many names."""
        source = self.flat("protein").file()
        return tuple(kept(source.with_suffix("") / f"{i:04}.pdb",
                          lambda path: path.hardlink_to(source)) for i in range(count))

    def mesh(self, triangles: int, suffix: str) -> Path:
        return kept(self.folder / f"knot-{triangles}.{suffix}",
                    lambda path: write_mesh(path, triangles))

    def model(self, triangles: int, material: str) -> Path:
        return kept(self.folder / f"knot-{triangles}-{material}.glb",
                    lambda path: write_glb(path, triangles, material, self.photo("jpg")))

    def photo(self, suffix: str) -> Path:
        return kept(self.folder / f"photo.{suffix}", image_files.write_photo)

    def ramp(self) -> Path:
        return kept(self.folder / "ramp.png", image_files.write_ramp)
