"""Running one program, for its time and peak memory."""
import atexit
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Callable, Iterator, Mapping, Optional, Sequence, Union

Word = Union[str, Path]
WIDTH, HEIGHT = 1920, 1080
# A peer's run that takes longer than this is not repeated.
LONG_RUN_SECONDS = 2


class Failed(Exception):
    """A program failed, or did not do the work."""


class Absent(Exception):
    """This machine lacks an input, a peer or an instruction set."""


@dataclass(frozen=True)
class Figure:
    seconds: float
    peak_bytes: Optional[int] = None
    file_bytes: int = 0  # of what was written, or read
    atoms: int = 0

    def lasting(self, seconds: float) -> "Figure":
        return replace(self, seconds=seconds)


@dataclass(frozen=True)
class Finished:
    figure: Figure
    output: str

    def value(self, key: str) -> float:
        """From the last line of JSON that the program printed."""
        lines = [line for line in self.output.splitlines() if line.startswith("{")]
        report = json.loads(lines[-1]) if lines else {}
        if key not in report:
            raise Failed(f"no {key} was printed")
        return float(report[key])

    def timed(self, key: str) -> Figure:
        return self.figure.lasting(self.value(key) / 1000)


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="gesso-bench-") as folder:
        yield Path(folder)


def need(*names: str) -> str:
    """The first of these programs that is installed."""
    for name in names:
        if shutil.which(name):
            return name
    raise Absent(f"{names[0]} is not installed")


@cache
def on_display() -> tuple[str, ...]:
    """Goes before a command that needs a screen. One Xvfb serves all, so its start is not timed."""
    server = subprocess.Popen([need("Xvfb"), "-displayfd", "1", "-noreset", "-screen", "0",
                               f"{WIDTH}x{HEIGHT}x24"], stdout=subprocess.PIPE, text=True)
    atexit.register(server.terminate)
    number = server.stdout.readline().strip() if server.stdout else ""
    if not number:
        raise Failed("Xvfb did not start")
    return ("env", f"DISPLAY=:{number}")


def run(words: Sequence[Word], folder: Path, env: Optional[Mapping[str, str]] = None,
        typed: str = "") -> Finished:
    # GNU time stands between, since a child of Python starts with Python's own peak memory.
    peak = folder / ".peak"
    command = ["time", "--format=%M", f"--output={peak}", *map(str, words)]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env={**os.environ, **(env or {})}, input=typed,
                          capture_output=True, text=True, errors="replace")
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        lines = (done.stderr.strip() or done.stdout.strip()).splitlines()
        raise Failed(lines[-1] if lines else f"{words[0]} gave status {done.returncode}")
    return Finished(Figure(seconds, 1024 * int(peak.read_text())), done.stdout)


def written(folder: Path, pattern: str, count: int = 1) -> list[Path]:
    """The files that a run must have made, in the order of their names."""
    files = sorted(path for path in folder.glob(pattern) if path.stat().st_size > 0)
    if len(files) != count:
        raise Failed(f"{len(files)} files like {pattern} were written, not {count}")
    return files


def median(figures: Sequence[Figure]) -> Figure:
    """The median time, with the highest peak."""
    return replace(max(figures, key=lambda figure: figure.peak_bytes or 0),
                   seconds=statistics.median(figure.seconds for figure in figures))


def settled(once: Callable[[Path], Figure], runs: int = 3) -> Figure:
    """For a peer: one long run, or else the median of a few after a warm-up."""
    def fresh() -> Figure:
        with scratch() as folder:
            return once(folder)

    start = time.perf_counter()
    first = fresh()
    if time.perf_counter() - start > LONG_RUN_SECONDS:
        return first
    return median([fresh() for _ in range(runs)])
