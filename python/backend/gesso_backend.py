"""Builds the wheel and the source archive (PEP 517), with nothing but CMake and Python itself.

The setting `build-dir` names a CMake build folder to use and keep; $CMAKE_ARGS holds further flags.
"""
from __future__ import annotations

import ast
import base64
import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
# What a build from the source archive reads.
SOURCES = ("CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml", "cli", "cmake", "docs",
           "include", "packaging", "python", "scripts", "shaders", "src", "tools", "viewer")
# The earliest that a zip file can state, so that the same files give the same wheel.
TIMESTAMP = (1980, 1, 1, 0, 0, 0)


def _stated(file: str, pattern: str) -> str:
    found = re.search(pattern, (ROOT / file).read_text("utf-8"), re.MULTILINE)
    if not found:
        raise RuntimeError(f"{file} has no line like {pattern}")
    return found[1]


def _project(key: str) -> Any:
    """Python reads TOML only from 3.11 on, and these values are Python's literals too."""
    return ast.literal_eval(_stated("pyproject.toml", rf"^{key} = (.*)"))


def _version() -> str:
    return _stated("CMakeLists.txt", r"^project\(gesso VERSION (\S+)")


def _metadata() -> bytes:
    lines = ["Metadata-Version: 2.1", f"Name: {_project('name')}", f"Version: {_version()}",
             f"Summary: {_project('description')}",
             f"Requires-Python: {_project('requires-python')}", "Provides-Extra: arrays",
             *(f"Requires-Dist: {name}; extra == 'arrays'" for name in _project("arrays")),
             "Description-Content-Type: text/markdown", "", ""]
    return "\n".join(lines).encode() + (ROOT / str(_project("readme"))).read_bytes()


def _compile(build: Path) -> None:
    # As `make` does; but pip is no place to ask for a password.
    if os.geteuid() == 0:
        subprocess.run(["bash", ROOT / "scripts/packages", "build"], check=True)
    flags = [] if (build / "CMakeCache.txt").exists() else ["-DGESSO_EXTRAS=OFF"]
    flags += shlex.split(os.environ.get("CMAKE_ARGS", ""))
    try:
        subprocess.run(["cmake", "-S", str(ROOT), "-B", str(build), "--log-level=WARNING", *flags],
                       check=True)
    except (FileNotFoundError, subprocess.CalledProcessError):
        sys.exit("Gesso cannot be configured. It needs CMake, a C compiler and the libraries in "
                 "docs/install.md; on Debian or Ubuntu, `scripts/packages build` installs them.")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    subprocess.run(["cmake", "--build", build, "-j", jobs, "--target", "python_parts"], check=True)


def _assemble(build: Path) -> Path:
    """Lays out the package in the build folder, from where it can also be imported."""
    package = build / "python" / "gesso"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "python/gesso", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(build / "python-parts" / "libbridge.so", package)
    stub = subprocess.run([sys.executable, "-B", ROOT / "python/backend/stubs.py"], check=True,
                          env={**os.environ, "PYTHONPATH": str(package.parent)},
                          stdout=subprocess.PIPE).stdout
    (package / "_stage.pyi").write_bytes(stub)
    return package


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: dict[str, str] | None = None,
                metadata_directory: str | None = None) -> str:
    stem = f"gesso-{_version()}"
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    command = f"{stem}.data/scripts/gesso"
    with tempfile.TemporaryDirectory() as scratch:
        build = Path((config_settings or {}).get("build-dir", scratch)).resolve()
        _compile(build)
        files = {f"gesso/{path.name}": path.read_bytes()
                 for path in sorted(_assemble(build).iterdir())}
        files[command] = (build / "python-parts" / "gesso").read_bytes()
    files[f"{stem}.dist-info/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{stem}.dist-info/METADATA"] = _metadata()
    files[f"{stem}.dist-info/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: gesso\nRoot-Is-Purelib: false\nTag: {tag}\n".encode())
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join([*map(_record_line, files, files.values()), f"{record},,\n"]).encode()
    name = f"{stem}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path, TIMESTAMP)
            entry.external_attr = (0o100755 if path == command else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    stem = f"gesso-{_version()}"
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        for name in SOURCES:
            archive.add(ROOT / name, f"{stem}/{name}",
                        filter=lambda entry: None if "__pycache__" in entry.name else entry)
        entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
        entry.size = len(_metadata())
        archive.addfile(entry, io.BytesIO(_metadata()))
    return f"{stem}.tar.gz"


if __name__ == "__main__":
    print(Path(sys.argv[1], build_wheel(sys.argv[1], {"build-dir": sys.argv[1]})))
