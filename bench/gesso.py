"""Gesso's side of each job: the command, and the programs that use the library."""
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Callable, Sequence

from measure import Figure, Finished, Word, median, on_display, run, scratch, written

FRAMES = 30


@dataclass(frozen=True)
class Gesso:
    """Each measurement is taken once, however many rows use it."""
    build: Path
    runs: int
    warms_up: bool = True
    launcher: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()

    def once(self) -> "Gesso":
        """For long jobs, and for those that take their own median over frames."""
        return replace(self, runs=1, warms_up=False)

    def setting(self, name: str, value: str) -> "Gesso":
        return replace(self, env=(*self.env, (name, value)))

    def in_window(self) -> "Gesso":
        return replace(self, launcher=on_display())

    def repeat(self, words: Sequence[Word], check: Callable[[Path], int]) -> list[Finished]:
        """`check` looks at the folder of each run, and gives the size of what was written."""
        results = []
        for _ in range(self.warms_up + self.runs):
            with scratch() as folder:
                done = run([*self.launcher, *words], folder, dict(self.env))
                results.append(replace(done, figure=replace(done.figure, file_bytes=check(folder))))
        return results[-self.runs:]

    @cache
    def printed(self, program: str, *words: Word) -> list[Finished]:
        return self.repeat([self.build / program, *words], lambda _: 0)

    @cache
    def picture(self, *words: Word, output: str = "out.png", count: int = 1) -> Figure:
        """The whole command, which must write `count` files."""
        def size(folder: Path) -> int:
            files = written(folder, "*" + Path(output).suffix, count)
            return sum(path.stat().st_size for path in files)

        command: list[Word] = [self.build / "gesso", *words, "-o", output]
        return median([done.figure for done in self.repeat(command, size)])

    def frame(self, *words: Word, frames: int = FRAMES) -> Figure:
        results = self.printed("gesso", *words, "--benchmark", str(frames))
        return median([done.timed("median_ms") for done in results])

    def program(self, name: str, key: str, *words: Word) -> Figure:
        """A time that one of bench/*.c prints."""
        return median([done.timed(key) for done in self.printed(f"bench/{name}", *words)])

    def value(self, name: str, key: str, *words: Word) -> int:
        return int(self.printed(f"bench/{name}", *words)[0].value(key))
