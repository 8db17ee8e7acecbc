#!/usr/bin/env python
"""Stands in for the command in the manual's recipes. It runs the command, then does the same
through the package, and adds to $TWIN_LOG whether the files are the same."""
import argparse
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import gesso


def parse(words):
    """The inputs and keywords, or None for a line that has no twin."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("inputs", nargs="*")
    for option in gesso.OPTIONS.values():
        names = ["--" + option.name.replace("_", "-")] + ["-o"] * (option.name == "output")
        action = "append" if option.repeats else "store"
        parser.add_argument(*names, action="store_true" if option.kind == "switch" else action)
    # argparse would take a value such as -20,0,0 for an option.
    given, for_command = parser.parse_known_intermixed_args(
        " " + word if word[:1] == "-" and word[1:2].isdigit() else word for word in words)
    options = {name: value.strip() if isinstance(value, str) else value
               for name, value in vars(given).items() if value}
    # Effects and ramps apply in the order given.
    places = {word[2:].partition("=")[0]: place for place, word in enumerate(words)}
    options = dict(sorted(options.items(), key=lambda item: places.get(item[0], 0)))
    has_twin = not for_command and "output" in options and "-" not in words
    return (options.pop("inputs", []), options) if has_twin else None


def is_same(inputs, options):
    written = Path(options.pop("output"))
    for name in "depth", "save_scene", "resume", "skip_existing":
        options.pop(name, None)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", gesso.GessoWarning)
        twin = Path(folder, written.name)
        if written.is_file() and written.suffix in (".png", ".jpg"):
            gesso.render(*inputs, **options).save(twin)
        else:
            gesso.render(*inputs, **options, output=twin)
        made = list(Path(folder).glob("*" + written.suffix))
        return made and all(path.read_bytes() == written.with_name(path.name).read_bytes()
                            for path in made)


if __name__ == "__main__":
    status = subprocess.call([Path(sys.prefix, "bin", "gesso"), *sys.argv[1:]])
    job = parse(sys.argv[1:]) if status == 0 else None
    if job:
        with open(os.environ["TWIN_LOG"], "a") as log:
            print("same" if is_same(*job) else "different", sys.argv[1:], file=log)
    sys.exit(status)
