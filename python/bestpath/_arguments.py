"""Checks of arguments that many functions share."""

import operator
import os

MAX_THREADS = 1024


def whole_number(name: str, value: int, minimum: int = 1, maximum: int = 2**63 - 1) -> int:
    """`value` as an int within the bounds, or an error that calls it `name`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, got {value!r}")
    number = operator.index(value)
    if number < minimum:
        raise ValueError(f"{name} must be at least {minimum}, got {number}")
    if number > maximum:
        raise ValueError(f"{name} must be at most {maximum:,}, got {number:,}")
    return number


def one_of(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")


def thread_count(threads: int | None) -> int:
    """How many threads to use; `None` means the CPUs that this process may run on."""
    if threads is not None:
        return min(whole_number("threads", threads), MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
