"""Loads the library, and declares the functions of python/bridge/bridge.h."""
import os
from ctypes import PyDLL, c_bool, c_char_p, c_double, c_size_t, c_uint32, c_void_p, py_object
from typing import Any

from ._errors import raise_error

try:
    _bridge = PyDLL(os.path.join(os.path.dirname(__file__), "libbridge.so"))
except OSError as cause:
    raise ImportError(f"Gesso's library cannot be loaded: {cause}") from None


def _declare(name: str, result: Any, *parameters: Any) -> Any:
    function = getattr(_bridge, f"gesso_python_{name}")
    function.restype = result
    function.argtypes = parameters
    return function


list_options = _declare("list_options", None, py_object)
suggest_option = _declare("suggest_option", c_char_p, c_char_p)
parse_color = _declare("parse_color", c_uint32, c_char_p)
molecule_create = _declare("molecule_create", c_void_p, py_object)
molecule_move = _declare("molecule_move", None, c_void_p, py_object)
molecule_destroy = _declare("molecule_destroy", None, c_void_p)
map_create = _declare("map_create", c_void_p, py_object)
map_values = _declare("map_values", c_void_p, c_void_p)
map_destroy = _declare("map_destroy", None, c_void_p)
save_pixels = _declare("save_pixels", None, c_char_p, py_object, c_double)
stage_create = _declare("stage_create", c_void_p, py_object, py_object, c_bool)
stage_destroy = _declare("stage_destroy", None, c_void_p)
add_file = _declare("add_file", None, c_void_p, c_char_p)
add_data = _declare("add_data", None, c_void_p, py_object, py_object)
clear_inputs = _declare("clear_inputs", None, c_void_p)
set_option = _declare("set", None, c_void_p, c_char_p, c_char_p, c_bool)
list_values = _declare("list_values", None, c_void_p, py_object)
draw = _declare("draw", None, c_void_p, py_object)
save = _declare("save", None, c_void_p, c_char_p)
report = _declare("report", None, c_void_p, py_object)
count_frames = _declare("count_frames", c_size_t, c_void_p)
seek = _declare("seek", None, c_void_p, c_size_t)

VERSION: str = _declare("start", c_char_p, py_object)(raise_error).decode()


class Handle:
    """Owns an object of the library. It stands for that object's address in a call."""

    def __init__(self, address: int, destroy: Any) -> None:
        self.address = address
        self._as_parameter_ = c_void_p(address)
        self._destroy = destroy

    def __del__(self) -> None:
        self._destroy(self.address)

    def __reduce__(self) -> Any:
        raise TypeError("an object of Gesso's library cannot be copied or pickled")


def encode(text: Any, what: str) -> bytes:
    """A text or a path, as C takes it."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{what} holds a null character")
    return encoded
