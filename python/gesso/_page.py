"""Pages: arrays as files that a page can hold, and a page as a frame in a notebook."""
from __future__ import annotations

import ctypes
import math
import os
from typing import Any, Union

from . import _arrays, _library
from ._data import Map, Mesh, Particles
from ._molecule import Molecule

Data = Union[Molecule, Particles, Mesh, Map]

# Of every array in a file: that of the widest item.
_ALIGNMENT = 8
_DATA_START = '<script type="application/gzip"'
# A page reads only seven bits of a character of its data. So control characters, which take six
# bytes each in a notebook, can be moved to where they take two.
_NO_CONTROLS = {code: code + 0x80 for code in range(0x20) if code != ord("\n")}


def is_page(path: bytes | None) -> bool:
    return path is not None and path.lower().endswith((b".html", b".htm"))


def count_bytes(source: bytes | Data) -> int:
    """Roughly, before compression."""
    if isinstance(source, bytes):
        return os.path.getsize(source) if os.path.isfile(source) else 0
    if isinstance(source, Map):
        return 4 * math.prod(source._shape)
    frames = len(source._frames) if isinstance(source, Molecule) and source._frame == 0 else 1
    return 12 * int(source._fields["count"] or 0) * frames


class _Arrays(bytearray):
    def add(self, value: Any) -> Any:
        """Gives the field as web/arrays.c reads it."""
        if value is None or isinstance(value, int):
            return value
        offset = len(self)
        self += value.tobytes()
        self += bytes(-len(self) % _ALIGNMENT)
        return [offset, len(value), value.itemsize] if value.dtype.kind == "S" else [offset]

    def add_all(self, fields: _arrays.Fields) -> dict[str, Any]:
        return {name: self.add(value) for name, value in fields.items()}

    def add_molecule(self, molecule: Molecule, frame_count: int) -> dict[str, Any]:
        count = len(molecule._columns)
        fields = self.add_all({**molecule._fields, "column_count": count, "column_names":
                               _arrays.texts(list(molecule._columns), "columns", count)})
        values = _arrays.numpy().array(list(molecule._columns.values()), "float32")
        fields["column_values"] = [*self.add(values), count, 4 * fields["count"]]
        fields["frames"] = [self.add_all(molecule._frame_fields(i)) for i in range(frame_count)]
        return fields


def write_arrays(source: Data, frame_count: int, folder: str) -> bytes:
    """Gives the file's path, in a new folder within this one."""
    import json
    import tempfile
    arrays = _Arrays()
    if isinstance(source, Molecule):
        fields = arrays.add_molecule(source, frame_count)
    elif isinstance(source, Map):
        values = ctypes.string_at(_library.map_values(source._handle), count_bytes(source))
        fields = arrays.add_all({**source._grid,
                                 "values": _arrays.numpy().frombuffer(values, "float32")})
    else:
        fields = arrays.add_all(source._fields)
    line = json.dumps(fields).encode()
    name = f"{type(source).__name__.lower()}.gesso-arrays"
    path = os.path.join(tempfile.mkdtemp(dir=folder), name)
    with open(path, "wb") as file:
        file.writelines([line, b" " * (-(len(line) + 1) % _ALIGNMENT), b"\n", arrays])
    return os.fsencode(path)


def frame(page: str, width: int, height: int) -> str:
    shell, start, data = page.partition(_DATA_START)
    text = (shell + start + data.translate(_NO_CONTROLS)).replace("&", "&amp;")
    text = text.replace('"', "&quot;")
    return (f'<iframe title="Gesso" style="border: 0; width: {width}px; max-width: 100%; '
            f'aspect-ratio: {width} / {height}" srcdoc="{text}"></iframe>')
