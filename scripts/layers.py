#!/usr/bin/env python3
"""layers.py BUILD_FOLDER: checks that folders depend one way only, and keep to their jobs.

The order is that of the table of folders in docs/architecture.md. Both the #include lines and the
symbols of the compiled objects are held to it.
"""
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PUBLIC = "include/gesso"
# These see the library as its users do.
CLIENTS = ("cli", "viewer", "examples")
# The one folder of the product that may use a library, and that library's headers and symbols.
# An example may, since it can stand for a host program.
CONFINED = {
    "src/gpu": (r"(E?GL\w*|KHR|OpenGLES)/.*", r"e?gl[A-Z]\w*"),
    "src/window": (r"SDL.*", r"SDL_\w+"),
}
# Only this folder may make system calls. Threads count as portable, and in a client so do the files
# of standard C.
SYSTEM_FOLDER = "src/os"
SYSTEM_HEADERS = r"(unistd|fcntl|dirent|dlfcn|glob|poll|pwd|sched|signal|spawn|(sys|linux)/.*)\.h"
# Those that the headers of standard C declare.
SYSTEM_SYMBOLS = (r"(__)?(f(re|d)?open|tmpfile|mk[sd]temp|remove|rename|realpath|popen|system"
                  r"|clock_gettime|nanosleep)(64|_chk)?")
# This answers what src/base asks of the system, and so stands with it in the order.
BASE_OF_SYSTEM = Path("src/os/machine.c")


def read_order() -> list[str]:
    page = Path("docs/architecture.md").read_text(encoding="utf-8")
    return re.findall(r"^\| `([\w/]+)/` \|", page, re.MULTILINE)


def folder_of(path: Path) -> str:
    return "/".join(path.parts[:2] if path.parts[0] in ("src", "include") else path.parts[:1])


def may_use(user: str, used: str, order: list[str]) -> bool:
    if user in CLIENTS:
        return used in (user, PUBLIC) or (user, used) == ("cli", "viewer")
    return user in order and used in order[:order.index(user) + 1]


def includes(path: Path) -> list[str]:
    text = path.read_text(encoding="utf-8")
    return re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', text, re.MULTILINE)


def find_header(name: str, includer: Path) -> Path | None:
    paths = (Path(os.path.normpath(root / name))
             for root in (includer.parent, Path("src"), Path("include")))
    return next((path for path in paths if path.is_file()), None)


def reached_names(path: Path, seen: set[Path]) -> Iterator[str]:
    """The system headers that a file includes, itself or through the project's headers."""
    for name in includes(path):
        header = find_header(name, path)
        if header is None:
            yield name
        elif header not in seen:
            seen.add(header)
            yield from reached_names(header, seen)


def system_faults(path: Path, names: list[str], pattern: str) -> Iterator[str]:
    is_client = path.parts[0] in CLIENTS
    if folder_of(path) in (SYSTEM_FOLDER, "examples") or (is_client and pattern == SYSTEM_SYMBOLS):
        return
    for name in names:
        if re.fullmatch(pattern, name):
            yield f"{path}: uses {name}, but only {SYSTEM_FOLDER}/ may make system calls"


def include_faults(path: Path, order: list[str]) -> Iterator[str]:
    folder = folder_of(path)
    for name in includes(path):
        header = find_header(name, path)
        if header and not may_use(folder, folder_of(header), order):
            yield f"{path}: includes {header}, but {folder}/ may not use {folder_of(header)}/"
    reached = sorted(set(reached_names(path, set())))
    yield from system_faults(path, reached, SYSTEM_HEADERS)
    for name in reached:
        for owner, (headers, _) in CONFINED.items():
            if folder not in (owner, "examples") and re.fullmatch(headers, name):
                yield f"{path}: includes {name}, which only {owner}/ may"


def symbols(binary: Path, *options: str) -> list[str]:
    command = ["nm", "--extern-only", "--format=just-symbols", *options, str(binary)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split()


def symbol_faults(build: Path, sources: list[Path], order: list[str]) -> Iterator[str]:
    # A stand-in for an optional part is compiled only where that part is left out.
    built = {source: list(build.glob(f"CMakeFiles/*.dir/{source}.o")) for source in sources}
    objects = {source: max(found, key=os.path.getmtime) for source, found in built.items() if found}
    homes = {name: "src/base" if source == BASE_OF_SYSTEM else folder_of(source)
             for source, binary in objects.items()
             for name in symbols(binary, "--defined-only")}
    exported = set(symbols(build / "libgesso.so", "--dynamic", "--defined-only"))
    for source, binary in objects.items():
        folder = folder_of(source)
        used = symbols(binary, "--undefined-only")
        yield from system_faults(source, used, SYSTEM_SYMBOLS)
        for name in used:
            home = PUBLIC if folder in CLIENTS and name in exported else homes.get(name)
            if home and not may_use(folder, home, order):
                yield f"{source}: uses {name}, but {folder}/ may not use {home}/"
            for owner, (_, names) in CONFINED.items():
                if folder != owner and re.fullmatch(names, name):
                    yield f"{source}: uses {name}, which only {owner}/ may"


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    os.chdir(Path(__file__).resolve().parent.parent)
    order = read_order()
    files = sorted(path for root in ("include", "src", *CLIENTS)
                   for path in Path(root).rglob("*.[ch]"))
    unlisted = {folder_of(path) for path in files} - {*order, *CLIENTS}
    if unlisted:
        sys.exit(f"docs/architecture.md: the table of folders lacks {', '.join(sorted(unlisted))}")
    compiled = [path for path in files if path.suffix == ".c" and folder_of(path) != "examples"]
    faults = [fault for path in files for fault in include_faults(path, order)]
    faults += symbol_faults(build, compiled, order)
    if faults:
        sys.exit("\n".join(faults))
    print(f"The folders of {len(files)} files depend one way only.")


if __name__ == "__main__":
    main()
