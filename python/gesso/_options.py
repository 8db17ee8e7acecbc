"""The library's table of options: keywords, their help and types, and their values as text."""
import inspect
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, Callable, NamedTuple, Optional, TypeVar

from . import _library

Function = TypeVar("Function", bound=Callable[..., Any])

# What each kind takes. All but a switch also take text, as on the command line.
HINTS = {"switch": "bool", "integer": "int | str", "number": "float | str",
         "number or text": "float | str", "numbers": "Iterable[float] | str",
         "size": "Iterable[int] | str", "text": "str | int", "path": "str | os.PathLike[str]"}


class Option(NamedTuple):
    """A row of the table of options."""
    name: str
    placeholder: Optional[str]
    help: str
    default: Optional[str]
    kind: str
    repeats: bool

    @property
    def takes_color(self) -> bool:
        return (self.placeholder or "").endswith("COLOR") and not self.repeats

    @property
    def hint(self) -> str:
        one = HINTS[self.kind] + (" | Iterable[float]" if self.takes_color else "")
        if "=" in (self.placeholder or "") and self.repeats:
            return f"{one} | Iterable[{one}] | Mapping[str, Any] | None"
        return f"{one} | Iterable[{one}] | None" if self.repeats else f"{one} | None"


def _read_table(for_command: bool) -> dict[str, Option]:
    rows: list[Any] = []
    _library.list_options(rows.append)
    options = (Option(name.replace("-", "_"), placeholder, help, default, kind, bool(repeats))
               for name, placeholder, help, default, kind, repeats, is_for_command in rows
               if is_for_command == for_command)
    return {option.name: option for option in options}


OPTIONS = _read_table(for_command=False)


def find(name: str) -> Option:
    name = name.replace("-", "_")
    if name in OPTIONS:
        return OPTIONS[name]
    if name in _read_table(for_command=True):
        raise TypeError(f"the option '{name}' is only for the command")
    likely = (_library.suggest_option(_library.encode(name, "an option's name")) or b"").decode()
    likely = likely.replace("-", "_")
    advice = f"did you mean '{likely}'?" if likely in OPTIONS else "help(gesso.render) lists them"
    raise TypeError(f"there is no option '{name}'; {advice}")


def _is_truth(value: object) -> bool:
    return isinstance(value, bool) or getattr(value, "dtype", None) == "bool"


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping, set))


def _single(option: Option, value: object) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Real) and not _is_truth(value) and option.kind != "path":
        return str(int(value)) if isinstance(value, Integral) else repr(float(value))
    raise TypeError(f"{option.name} takes {option.hint}, not {type(value).__name__}")


def _hex_color(option: Option, channels: list[Any]) -> str:
    """Reads numbers as _arrays.colors does, but needs no NumPy."""
    if len(channels) in (3, 4) and all(isinstance(item, Real) for item in channels):
        are_bytes = all(isinstance(item, Integral) for item in channels) and max(channels) > 1
        full = 255 if are_bytes else 1
        if all(0 <= item <= full for item in channels):
            return "#" + "".join(f"{int(float(item) * 255 / full + 0.5):02x}" for item in channels)
    raise ValueError(f"{option.name} takes a name, '#rrggbb', or red, green and blue: "
                     "from 0.0 to 1.0, or whole numbers up to 255")


def _text(option: Option, value: Any) -> str:
    if option.takes_color and _is_list(value):
        return _hex_color(option, list(value))
    if option.kind in ("numbers", "size") and _is_list(value):
        return ("x" if option.kind == "size" else ",").join(_single(option, item) for item in value)
    return _single(option, value)


def _assignment(option: Option, name: str, value: Any) -> str:
    text = _text(option._replace(kind="numbers"), int(value) if _is_truth(value) else value)
    return f"{name}={text}"


def texts(option: Option, value: Any) -> list[bytes]:
    """The values that the command line would have. None at all means the default."""
    if value is None or value is False:
        return []
    if option.kind == "switch":
        if not _is_truth(value):
            raise TypeError(f"{option.name} takes True or False, not {value!r}")
        return [b""] if value else []
    if isinstance(value, Mapping) and "Mapping" in option.hint:
        found = [_assignment(option, name, item) for name, item in value.items()]
    else:
        items = value if option.repeats and _is_list(value) else [value]
        found = [_text(option, item) for item in items]
    return [_library.encode(text, option.name) for text in found]


def _describe(option: Option) -> str:
    default = f" (default: {option.default})" if option.default else ""
    many = "; takes a list" if option.repeats else ""
    return f"{option.name}={option.placeholder or True}\n    {option.help}{default}{many}"


_KEYWORDS = [inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None,
                               annotation=option.hint) for option in OPTIONS.values()]
_HELP = "\n\nOptions\n-------\n" + "\n".join(map(_describe, OPTIONS.values()))


def takes_options(function: Function) -> Function:
    """Spells out the `**options` that a function ends in, for help() and for type checkers."""
    signature = inspect.signature(function)
    parameters = [*signature.parameters.values()][:-1] + _KEYWORDS
    setattr(function, "__signature__", signature.replace(parameters=parameters))
    function.__doc__ = inspect.cleandoc(function.__doc__ or "") + _HELP
    return function
