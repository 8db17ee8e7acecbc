"""A page in headless Chromium, whose WebGL is SwiftShader, beside Mol*."""
import base64
import gzip
import shutil
import subprocess
import tarfile
from functools import cache, partial
from pathlib import Path
from typing import Iterator

from gesso import Gesso
from inputs import Inputs
from measure import Absent, Figure, Finished, median, need, run, scratch
from table import Job, faster

TITLE = "A page in headless Chromium, 1280x720; Mol\\* has no occlusion"
WEB = Path(__file__).resolve().parents[2] / "web"
MOLSTAR = "molstar@5.6.1"


def fetch_molstar(folder: Path) -> None:
    if (folder / "molstar.js").exists():
        return
    with scratch() as temporary:
        subprocess.run([need("npm"), "pack", "--silent", MOLSTAR], cwd=temporary, check=True,
                       stdout=subprocess.DEVNULL)
        with tarfile.open(next(temporary.glob("*.tgz"))) as package:
            bundle = package.extractfile("package/build/viewer/molstar.js")
            assert bundle
            (folder / "molstar.js").write_bytes(bundle.read())


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    @cache
    def visit(kind: str) -> list[Finished]:
        need("chromium")
        if not (WEB / "node_modules").is_dir():
            raise Absent("the web build is not set up: make test-web")
        folder = gesso.build / "bench" / kind
        folder.mkdir(parents=True, exist_ok=True)
        structure = inputs.structure("2btv")
        if kind == "gesso":
            run([gesso.build / "gesso", structure, "--style=spacefill", "-o", "page.html"], folder)
        else:
            fetch_molstar(folder)
            data = structure.read_bytes()
            packed = base64.b64encode(data if structure.suffix == ".gz" else gzip.compress(data))
            (folder / "input.js").write_bytes(b'const input = "%s";' % packed)
            shutil.copy(WEB / "bench" / "molstar.html", folder / "page.html")
        return [run(["node", WEB / "bench" / "run.js", kind, "page.html"], folder)
                for _ in range(gesso.runs if kind == "gesso" else 1)]

    def figure(kind: str, key: str) -> Figure:
        """With no memory, since the browser's processes are not the script's."""
        return median([Figure(done.timed(key).seconds) for done in visit(kind)])

    for name, key, times in ("to the first picture", "first_ms", 5), ("a frame", "frame_ms", 10):
        yield Job(f"2BTV as spheres, {name}", partial(figure, "gesso", key), "Mol\\*",
                  partial(figure, "molstar", key), [faster(times)])
