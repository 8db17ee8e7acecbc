"""The library's errors and warnings, as Python's."""
import os
import sys
import warnings
from types import FrameType
from typing import NoReturn, Optional


class Error(Exception):
    """The base of Gesso's own exceptions. A file that cannot be read or written is an OSError."""


class InputError(Error, ValueError):
    """Data is broken, or past a limit."""


class UsageError(Error, ValueError):
    """An option has a bad value, or options do not go together."""


class DriverError(Error, RuntimeError):
    """The GL driver, which effects and users' shaders need, cannot start or has failed."""


class GessoWarning(UserWarning):
    """A fault that did not stop the work, such as a missing texture."""


def readable(text: bytes) -> str:
    return text.decode(errors="replace")


def raise_error(message: bytes, code: str, number: int, file_length: int) -> NoReturn:
    if code == "system" and number and file_length:
        cause = readable(message[file_length:]).lstrip(": ")
        raise OSError(number, cause, os.fsdecode(message[:file_length]))
    if code == "system":
        raise OSError(number, readable(message)) if number else OSError(readable(message))
    kinds = {"input": InputError, "usage": UsageError, "driver": DriverError, "memory": MemoryError}
    raise kinds.get(code, Error)(readable(message))


def warn(message: str) -> None:
    """Blames the first caller outside this package."""
    level = 1
    frame: Optional[FrameType] = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("gesso.", "contextlib")):
        frame = frame.f_back
        level += 1
    warnings.warn(message, GessoWarning, stacklevel=level)
