"""The two ways of finding the nearest sphere, and how they scale."""
from dataclasses import replace
from pathlib import Path
from typing import Callable, Iterator

from gesso import Gesso
from inputs import MILLION, Inputs
from measure import Absent, Figure
from table import Goal, Job, faster, memory_within, within

TITLE = "Sphere kernels, the GL path and scale"
GL_FRAMES = 6


def bytes_each(figure: Figure) -> float:
    return (figure.peak_bytes or 0) / figure.atoms


def kernels(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    def timed(job: str, name: str, value: str, cpu_flag: str = "") -> Callable[[], Figure]:
        def measure() -> Figure:
            if cpu_flag and cpu_flag not in Path("/proc/cpuinfo").read_text().split():
                raise Absent(f"this CPU has no {cpu_flag}")
            return gesso.setting(name, value).program("library", "frame_ms", job,
                                                      inputs.structure("2btv"))
        return measure

    for part, job, has_goals in (("kernel", "kernel", True), ("frame", "frames", False)):
        yield Job(f"2BTV's {part}, AVX2", timed(job, "GESSO_KERNEL", "avx2", "avx2"),
                  "Gesso, AVX-512", timed(job, "GESSO_KERNEL", "avx512", "avx512dq"),
                  [within(1.5)] if has_goals else [])
        yield Job(f"2BTV's {part}, two threads", timed(job, "OMP_NUM_THREADS", "2"),
                  "Gesso, one thread", timed(job, "OMP_NUM_THREADS", "1"),
                  [faster(1.7)] if has_goals else [])


def jobs(gesso: Gesso, inputs: Inputs) -> Iterator[Job]:
    once = gesso.once()

    def on_gl(key: str) -> Job:
        return Job(f"{key.upper()}'s frame, --spheres gl",
                   lambda: once.frame(inputs.structure(key), "--spheres=gl", frames=GL_FRAMES),
                   "A GL point an atom",
                   lambda: once.program("textbook", "frame_ms", inputs.structure(key)),
                   [faster(2)], is_slow=key == "1m4x")

    def particles(millions: int) -> Figure:
        count = millions * MILLION
        figure = gesso.program("particles", "first_ms", str(count))
        arrays = gesso.value("particles", "array_bytes", str(count))
        return replace(figure, peak_bytes=(figure.peak_bytes or 0) - arrays, atoms=count)

    def grown(millions: int, *goals: Goal) -> Job:
        return Job(f"{millions} M distinct spheres, arrays to first frame",
                   lambda: particles(millions),
                   f"Gesso, {millions // 10} M", lambda: particles(millions // 10),
                   [within(10), memory_within(10), *goals],
                   lambda ours, _: f"{bytes_each(ours):.1f} bytes each", is_slow=millions > 10)

    yield from kernels(gesso, inputs)
    yield on_gl("2btv")
    yield on_gl("1m4x")
    yield grown(10)
    yield grown(100, Goal("under 32 bytes each", lambda ours, _: bytes_each(ours) < 32))
