"""Jobs, their goals, and the table of results."""
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Callable, Optional, Sequence

from measure import Absent, Failed, Figure

MEGABYTE = 1_000_000
HEADINGS = ("Job", "Gesso", "Memory", "Against", "Its time", "Its memory", "Speed", "Goal", "Met")
MARKED_PLACE = re.compile(r"(<!-- results -->\n).*(<!-- end of results -->)", re.DOTALL)


@dataclass(frozen=True)
class Goal:
    text: str
    # Takes Gesso's figure and the other; Gesso's twice where there is no other.
    is_met: Callable[[Figure, Figure], bool]


def faster(times: float) -> Goal:
    return Goal(f"{times:g}x", lambda ours, other: other.seconds >= times * ours.seconds)


def within(times: float) -> Goal:
    return Goal(f"at most {times:g}x the time",
                lambda ours, other: ours.seconds <= times * other.seconds)


def memory_within(times: float) -> Goal:
    return Goal(f"at most {times:g}x the memory",
                lambda ours, other: 0 < (ours.peak_bytes or 0) <= times * (other.peak_bytes or 0))


def memory_under(megabytes: int) -> Goal:
    return Goal(f"under {megabytes} MB",
                lambda ours, _: 0 < (ours.peak_bytes or 0) < megabytes * MEGABYTE)


@dataclass(frozen=True)
class Job:
    name: str
    gesso: Callable[[], Figure]
    against: str = ""
    other: Optional[Callable[[], Figure]] = None
    goals: Sequence[Goal] = ()
    # A further figure that a goal is about, from the same two arguments.
    note: Optional[Callable[[Figure, Figure], str]] = None
    is_slow: bool = False


@dataclass
class Row:
    group: str
    job: str
    against: str
    goals: list[str]
    gesso: Optional[Figure] = None
    other: Optional[Figure] = None
    speed: Optional[float] = None  # the other's time over Gesso's
    missed: list[str] = field(default_factory=list)
    status: str = "measured"  # or "met", "missed", "absent" or "failed"
    note: str = ""


def perform(group: str, job: Job) -> Row:
    row = Row(group, job.name, job.against, [goal.text for goal in job.goals])
    try:
        ours = other = row.gesso = job.gesso()
        if job.other:
            other = row.other = job.other()
            row.speed = other.seconds / ours.seconds
        row.note = job.note(ours, other) if job.note else ""
        row.missed = [goal.text for goal in job.goals if not goal.is_met(ours, other)]
        if job.goals:
            row.status = "missed" if row.missed else "met"
    except Absent as cause:
        row.status, row.note = "absent", str(cause)
    except Failed as cause:
        row.status, row.note = "failed", str(cause)
    return row


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def time_and_memory(figure: Optional[Figure]) -> list[str]:
    if not figure:
        return ["", ""]
    seconds, peak = figure.seconds, figure.peak_bytes
    return [f"{three_digits(seconds)} s" if seconds >= 1 else f"{three_digits(1000 * seconds)} ms",
            f"{peak / MEGABYTE:,.0f} MB" if peak else ""]


def verdict(row: Row) -> str:
    missed = "**no**" + (f" ({', '.join(row.missed)})" if len(row.goals) > 1 else "")
    word = {"measured": "", "met": "yes", "missed": missed, "absent": "not run",
            "failed": "**failed**"}[row.status]
    return ": ".join(part for part in (word, row.note) if part)


def line(cells: Sequence[str]) -> str:
    padded = [*cells, *[""] * (len(HEADINGS) - len(cells))]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in padded) + " |"


def head() -> str:
    return line(HEADINGS) + "\n|---|--:|--:|---|--:|--:|--:|---|---|"


def group_line(title: str) -> str:
    return line([f"**{title}**"])


def row_line(row: Row) -> str:
    return line([row.job, *time_and_memory(row.gesso), row.against, *time_and_memory(row.other),
                 f"{three_digits(row.speed)}x" if row.speed else "", "; ".join(row.goals),
                 verdict(row)])


def as_data(rows: Sequence[Row]) -> list[dict[str, object]]:
    return [asdict(row) for row in rows]


def fill_page(page: Path, results: str) -> None:
    text, count = MARKED_PLACE.subn(lambda found: f"{found[1]}{results}\n{found[2]}",
                                    page.read_text())
    if count != 1:
        raise Failed(f"{page} has no marked place for the results")
    page.write_text(text)
