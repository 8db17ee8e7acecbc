"""F3D, on the same GL driver, under Xvfb, with no occlusion or anti-aliasing."""
from functools import cache
from pathlib import Path

from measure import HEIGHT, WIDTH, Failed, Figure, need, on_display, run, settled, written

# VTK turns 200 degrees for a drag across the window, so this is 3 degrees.
PIXELS_A_STEP = 29
# It draws a translucent glTF as opaque. These make any mesh translucent, and blend it in order.
TRANSLUCENT = ("--geometry-only", "--opacity=0.5", "--depth-peeling")


def draw(folder: Path, mesh: Path, *options: str) -> Figure:
    reading = [] if mesh.suffix == ".glb" else ["--geometry-only"]
    done = run([*on_display(), need("f3d"), "--dry-run", *reading,
                f"--resolution={WIDTH},{HEIGHT}", "--output=out.png", *options, mesh], folder)
    written(folder, "out.png")
    return done.figure


@cache
def picture(mesh: Path, *options: str) -> Figure:
    return settled(lambda folder: draw(folder, mesh, *options))


@cache
def frame(mesh: Path, frames: int, *options: str) -> Figure:
    """What each step of a recorded mouse drag adds to the time of a picture."""
    events = ["LeftButtonPressEvent", *["MouseMoveEvent"] * frames, "LeftButtonReleaseEvent"]
    log = "".join(f"{event} {PIXELS_A_STEP * (1 + min(step, frames))} {HEIGHT // 2} 0 0 0 0\n"
                  for step, event in enumerate(events))

    def drag(folder: Path) -> Figure:
        (folder / "drag").write_text("# StreamVersion 1.1\n" + log)
        return draw(folder, mesh, *options, "--interaction-test-play=drag")

    still, dragged = picture(mesh, *options), settled(drag)
    if dragged.seconds <= still.seconds:
        raise Failed("F3D's drag added no time")
    return dragged.lasting((dragged.seconds - still.seconds) / frames)
