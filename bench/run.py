#!/usr/bin/python3
"""Times Gesso and its peers in one run, and prints a table. See docs/performance.md."""
import argparse
import json
import os
import platform
import re
import sys
from dataclasses import replace
from pathlib import Path

import table
from gesso import Gesso
from inputs import STRUCTURES, Inputs
from jobs import figures, frames, images, meshes, movies, pictures, programs, readers, spheres
from jobs import cartoons, features, light, maps, python, simulations, surfaces, web
from measure import Absent, Failed, need

ROOT = Path(__file__).resolve().parent.parent
GROUPS = {module.__name__.removeprefix("jobs."): module for module in (
    frames, pictures, spheres, meshes, features, images, programs, readers, figures,
    cartoons, light, surfaces, maps, simulations, movies, python, web)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP",
                        help=f"{', '.join(GROUPS)} (default: all)")
    parser.add_argument("--all", action="store_true", help="also run the very slow jobs")
    parser.add_argument("--match", default="", metavar="TEXT", help="only jobs so named")
    parser.add_argument("--runs", type=int, default=3, metavar="N",
                        help="of Gesso, after one warm-up (default: 3)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="FOLDER")
    parser.add_argument("--baseline", type=Path, metavar="FOLDER",
                        help="another build of Gesso, to stand in for every peer")
    parser.add_argument("--json", type=Path, metavar="FILE",
                        help="default: bench/results.json in the build folder")
    parser.add_argument("--write-docs", action="store_true",
                        help="put the table into docs/performance.md")
    for key, (what, _) in STRUCTURES.items():
        parser.add_argument(f"--{key}", type=Path, metavar="FILE", help=what)
    given = parser.parse_args()
    for name in set(given.groups) - set(GROUPS):
        parser.error(f"there is no group '{name}'; see --help")
    for key in STRUCTURES:
        if vars(given)[key] and not vars(given)[key].is_file():
            parser.error(f"--{key}: there is no file {vars(given)[key]}")
    if given.runs < 1:
        parser.error("--runs must be 1 or more")
    return given


def describe_hardware(gesso: Gesso) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    probe = gesso.once().printed("gesso", "--demo", "--size=64x64", "--benchmark=1")[0]
    return (f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
            f"{memory / 2**30:.0f} GiB; {platform.freedesktop_os_release()['PRETTY_NAME']}; "
            f"drawn by {json.loads(probe.output)['renderer']}.")


def benchmark(given: argparse.Namespace) -> bool:
    """Prints each row as it is measured. Returns whether every job ran without failing."""
    need("time")
    build = given.build.resolve()
    gesso = Gesso(build, given.runs)
    data = Path(os.environ.get("GESSO_TEST_DATA", ROOT.parent / "shared" / "data"))
    inputs = Inputs(build / "bench" / "inputs", data, {key: vars(given)[key] for key in STRUCTURES})
    lines: list[str] = []
    rows: list[table.Row] = []

    def show(line: str) -> None:
        lines.append(line)
        print(line, flush=True)

    hardware = describe_hardware(gesso)
    show(f"{hardware}\n\n{table.head()}")
    for name in given.groups or GROUPS:
        jobs = list(GROUPS[name].jobs(gesso, inputs))
        if given.baseline:
            others = GROUPS[name].jobs(Gesso(given.baseline.resolve(), given.runs), inputs)
            jobs = [replace(job, against="The baseline", other=other.gesso, note=None,
                            goals=[table.within(1.1)]) for job, other in zip(jobs, others)]
        chosen = [job for job in jobs
                  if (given.all or not job.is_slow) and given.match.lower() in job.name.lower()]
        if chosen:
            show(table.group_line(GROUPS[name].TITLE))
        for job in chosen:
            rows.append(table.perform(name, job))
            show(table.row_line(rows[-1]))
    if not rows:
        raise Failed("no job was chosen; the very slow ones need --all")
    saved = given.json or build / "bench" / "results.json"
    saved.write_text(json.dumps({"hardware": hardware, "rows": table.as_data(rows)}, indent=1))
    if given.write_docs:
        table.fill_page(ROOT / "docs" / "performance.md", "\n".join(lines))
    return all(row.status != "failed" for row in rows)


if __name__ == "__main__":
    try:
        sys.exit(0 if benchmark(parse_arguments()) else 1)
    except (Absent, Failed, OSError) as cause:
        sys.exit(f"bench: {cause}")
