"""Inputs and options in; pictures, movies and reports out."""
from __future__ import annotations

import ctypes
import operator
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Union

from . import _arrays, _errors, _foreign, _library, _options, _page
from ._data import Map, Mesh, Particles
from ._molecule import Molecule, Player
from ._options import takes_options

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

_Input = Union[bytes, Molecule, Particles, Mesh, Map]
# Names and texts, in the order given.
_Values = list[tuple[bytes, bytes]]

_OUTPUT_OPTIONS = b"output", b"depth", b"save-scene"
# Of inputs. Larger ones would make a notebook too slow to open and save.
_MOST_NOTEBOOK_BYTES = 20_000_000


def _take_input(source: Any) -> _Input:
    if isinstance(source, (str, bytes, os.PathLike)):
        return _library.encode(source, "the path")
    if isinstance(source, (Molecule, Particles, Mesh, Map)):
        return source
    found = _foreign.convert(source)
    if found is None:
        raise TypeError("an input is a path, a gesso.Molecule, Particles, Mesh or Map, or an "
                        f"object of MDAnalysis, ASE or gemmi, not {type(source).__name__}")
    return found


def _is_still(path: bytes) -> bool:
    """Whether it names one picture, as against a movie, a scene or a pattern."""
    return path.lower().endswith((b".png", b".jpg", b".jpeg")) and not set(path) & set(b"%{")


class Stage:
    """Keeps inputs and options, so that further views or frames read and build nothing twice.

    It is for one thread at a time. Once it has drawn with GL, it is for that thread alone.
    """

    _draws_once = False

    @takes_options
    def __init__(self, *inputs: Any, **options: Any) -> None:
        """Takes what render() does."""
        self._busy = threading.Lock()
        self._warnings: list[bytes] = []
        self._notes: list[bytes] = []
        self._inputs: list[_Input] = []
        self._has_frames = True
        # What the library's stage points to.
        self._callbacks = self._warnings.append, self._notes.append
        self._data: list[object] = []
        self._handle: _library.Handle | None = _library.Handle(
            _library.stage_create(*self._callbacks, self._draws_once), _library.stage_destroy)
        self.add(*inputs)
        self.set(**options)

    def __enter__(self) -> Stage:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the stage's memory now, and not when it is collected."""
        if self._handle:
            with self._using():
                self._handle = None
            self._data = []
            self._inputs = []

    @contextmanager
    def _using(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("the stage is in use; give each thread its own")
        try:
            if not self._handle:
                raise ValueError("the stage is closed")
            yield
        finally:
            messages = self._warnings[:]
            self._warnings.clear()
            self._busy.release()
            for message in messages:
                _errors.warn(_errors.readable(message))

    def _add(self, source: _Input, page_folder: str | None = None) -> None:
        """For a page, arrays are also written to a file in that folder, which gives their name."""
        if isinstance(source, bytes):
            _library.add_file(self._handle, source)
            return
        player = (Player(source, self._has_frames or source._frame == 0)
                  if isinstance(source, Molecule) else None)
        fields = _arrays.Addresses(player.fields) if player else _arrays.Addresses(source._fields)
        if page_folder:
            name = ctypes.create_string_buffer(
                _page.write_arrays(source, fields.get("frame_count", 0), page_folder))
            fields["name"] = ctypes.addressof(name)
        self._data += [player, fields]
        _library.add_data(self._handle, fields, player)

    def add(self, *inputs: Any) -> None:
        """Adds inputs to the scene."""
        with self._using():
            for source in list(map(_take_input, inputs)):
                self._add(source)
                self._inputs.append(source)

    def clear(self) -> None:
        """Takes all inputs away, and keeps the options."""
        with self._using():
            _library.clear_inputs(self._handle)
            self._data = []
            self._inputs = []

    def _show_frames(self, is_moving: bool) -> None:
        """A still shows the frame that an MDAnalysis object stands at, unless `frame` is set."""
        values = self._values()
        has_frames = is_moving or b"frame" in dict(values)
        if has_frames != self._has_frames and any(
                isinstance(source, Molecule) and source._frame != 0 for source in self._inputs):
            _library.clear_inputs(self._handle)
            self._data = []
            self._has_frames = has_frames
            for source in self._inputs:
                self._add(source)
            self._assign(values)

    def _values(self) -> _Values:
        values: _Values = []
        _library.list_values(self._handle, values.append)
        return values

    def _assign(self, values: _Values) -> None:
        for name in dict(self._values()):
            _library.set_option(self._handle, name, None, False)
        for name, text in values:
            _library.set_option(self._handle, name, text, True)

    def _set(self, options: Mapping[str, Any]) -> None:
        """Sets all of them, or none."""
        before = self._values()
        try:
            for name, value in options.items():
                texts = _options.texts(_options.find(name), value)
                _library.set_option(self._handle, name.encode(), texts[0] if texts else None, False)
                for text in texts[1:]:
                    _library.set_option(self._handle, name.encode(), text, True)
        except BaseException:
            self._assign(before)
            raise

    @contextmanager
    def _using_with(self, options: Mapping[str, Any]) -> Iterator[None]:
        with self._using():
            before = self._values()
            self._set(options)
            try:
                yield
            finally:
                if options:
                    self._assign(before)

    @takes_options
    def set(self, **options: Any) -> None:
        """Changes options from now on. None brings back a default."""
        with self._using():
            self._set(options)

    @property
    def options(self) -> dict[str, Any]:
        """Those that are set, as keywords for render()."""
        found: dict[str, Any] = {}
        with self._using():
            for name, text in self._values():
                option = _options.find(name.decode())
                if option.repeats:
                    found.setdefault(option.name, []).append(os.fsdecode(text))
                else:
                    found[option.name] = option.kind == "switch" or os.fsdecode(text)
        return found

    @property
    def notes(self) -> list[str]:
        """What the command would have remarked, such as that solvent is hidden."""
        return list(dict.fromkeys(map(_errors.readable, self._notes)))

    @takes_options
    def render(self, **options: Any) -> Picture:
        """Draws a picture. These options hold for it alone."""
        with self._using_with(options):
            picture = self._undrawn_picture()
            if picture._values != self._values():
                self._save(None)
            else:
                self._draw(picture)
            picture.notes = self.notes
            return picture

    def _draw(self, picture: Picture) -> None:
        self._show_frames(False)
        pixels = _Pixels()
        _library.draw(self._handle, pixels.allocate)
        picture._drawn = pixels

    def _save(self, path: bytes | None) -> None:
        named = path or dict(self._values()).get(b"output")
        if _page.is_page(named) and not all(isinstance(item, bytes) for item in self._inputs):
            self._save_page_of_arrays(path)
            return
        self._show_frames(named is not None and not _is_still(named))
        _library.save(self._handle, path)

    def _save_page_of_arrays(self, path: bytes | None) -> None:
        import tempfile
        values = self._values()
        with tempfile.TemporaryDirectory() as folder, _SingleUseStage() as stage, stage._using():
            stage._has_frames = b"frame" in dict(values)
            for source in self._inputs:
                stage._add(source, folder)
            stage._assign(values)
            _library.save(stage._handle, path)

    @takes_options
    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Writes what the name asks for: .png, .jpg, .mp4, .webm, .gif, numbered frames (%04d), a
        picture for each input ({name}), depths (.pfm), a scene (.gesso) or a page (.html).

        These options hold for it alone.
        """
        with self._using_with(options):
            self._save(_library.encode(path, "the path"))

    def info(self) -> list[dict[str, Any]]:
        """What `gesso --info` says of each input."""
        import json
        lines: list[bytes] = []
        with self._using():
            self._show_frames(False)
            _library.report(self._handle, lines.append)
        return [json.loads(line) for line in lines]

    @property
    def frame_count(self) -> int:
        """Of the longest trajectory; at least 1."""
        with self._using():
            self._show_frames(True)
            return int(_library.count_frames(self._handle))

    def seek(self, frame: int) -> None:
        """Goes to a frame, from 0, as a movie does: the camera and the colour ranges stay."""
        if not 0 <= operator.index(frame) < 2**31:
            raise ValueError(f"there is no frame {frame}")
        with self._using():
            self._show_frames(True)
            _library.seek(self._handle, operator.index(frame))

    def _repr_png_(self) -> bytes | None:
        return self.render()._repr_png_() if self._inputs else None

    def _repr_html_(self) -> str | None:
        with self._using():
            picture = self._undrawn_picture()
        return picture._repr_html_()

    def _undrawn_picture(self) -> Picture:
        return Picture(self._inputs[:], [(name, text) for name, text in self._values()
                                         if name not in _OUTPUT_OPTIONS])


class _SingleUseStage(Stage):
    _draws_once = True


class _Pixels:
    def allocate(self, width: int, height: int, has_alpha: int, dots_per_inch: float) -> int:
        self.fields = {"width": width, "height": height, "has_alpha": has_alpha}
        self.dots_per_inch = dots_per_inch
        self.data = bytearray(4 * width * height)
        return self.address()

    def address(self) -> int:
        return ctypes.addressof(ctypes.c_char.from_buffer(self.data))


class Picture:
    """What render() gives. It shows itself in Jupyter."""

    notes: list[str]

    def __init__(self, inputs: list[_Input], values: _Values) -> None:
        self._inputs = inputs
        self._values = values
        self._drawn: _Pixels | None = None
        self.notes = []

    @contextmanager
    def _staged(self) -> Iterator[Stage]:
        with _SingleUseStage(*self._inputs) as stage, stage._using():
            stage._assign(self._values)
            yield stage

    def _pixels(self) -> _Pixels:
        if not self._drawn:
            with self._staged() as stage:
                stage._draw(self)
        assert self._drawn
        return self._drawn

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self._pixels().fields["width"], self._pixels().fields["height"]

    @property
    def array(self) -> NDArray[numpy.uint8]:
        """height x width x 4 bytes of sRGB and straight alpha, top row first. It is no copy."""
        flat: NDArray[numpy.uint8] = _arrays.numpy().frombuffer(self._pixels().data, "uint8")
        return flat.reshape(*self.size[::-1], 4)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.array.astype(dtype or "uint8", copy=bool(copy))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .png or .jpg. For the rest of what Stage.save() writes, it draws again."""
        name = _library.encode(path, "the path")
        # A stage refuses to overwrite an input.
        is_input = os.path.exists(name) and any(
            isinstance(source, bytes) and os.path.exists(source) and os.path.samefile(source, name)
            for source in self._inputs)
        if _is_still(name) and not is_input:
            self._write(name)
        else:
            with self._staged() as stage:
                stage._save(name)

    def _write(self, path: bytes) -> None:
        pixels = self._pixels()
        _library.save_pixels(path, {**pixels.fields, "pixels": pixels.address()},
                             pixels.dots_per_inch)

    def _repr_png_(self) -> bytes:
        import tempfile
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "picture.png")
            self._write(os.fsencode(path))
            with open(path, "rb") as file:
                return file.read()

    def _repr_html_(self) -> str | None:
        """The viewer, in a frame. Where there can be no page, Jupyter shows the PNG."""
        import tempfile
        import warnings
        if sum(map(_page.count_bytes, self._inputs)) > _MOST_NOTEBOOK_BYTES:
            return None
        width, height = map(int, dict(self._values).get(b"size", b"800x450").lower().split(b"x"))
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore", _errors.GessoWarning)
            path = os.path.join(folder, "page.html")
            try:
                self.save(path)
            except (_errors.InputError, _errors.UsageError, OSError):
                return None
            with open(path, encoding="utf-8") as file:
                return _page.frame(file.read(), width, height)

    def __repr__(self) -> str:
        return "<gesso.Picture: %dx%d>" % self.size if self._drawn else "<gesso.Picture>"


@takes_options
def render(*inputs: Any, **options: Any) -> Picture:
    """Draws the inputs as one scene, as the command `gesso` does.

    An input is a path, "pdb:ID", a Molecule, Particles, a Mesh, a Map, or an object of MDAnalysis,
    ASE or gemmi. Options are the command's, with underscores: True for a switch, and a list for one
    that repeats.
    """
    with _SingleUseStage(*inputs, **options) as stage:
        return stage.render()


@takes_options
def info(*inputs: Any, **options: Any) -> list[dict[str, Any]]:
    """What `gesso --info` says of each input."""
    with _SingleUseStage(*inputs, **options) as stage:
        return stage.info()
