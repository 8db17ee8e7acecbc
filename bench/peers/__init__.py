"""The other programs, one a module, each with its fastest settings. Results are cached."""

TURN_DEGREES = 3
