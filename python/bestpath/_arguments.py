"""Checks of arguments that many functions share."""

import os

from ._core import available_cpus

MAX_THREADS = 1024
# Reading a container's quota takes as long as a small batch, so it is kept for each affinity.
_CPUS: dict[int | None, int] = {}


def whole_number(name: str, value: int, minimum: int = 1, maximum: int = 2**63 - 1) -> int:
    """`value` as an int within the bounds, or an error that calls it `name`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, got {value!r}")
    number = value.__index__()
    if number < minimum:
        raise ValueError(f"{name} must be at least {minimum}, got {number}")
    if number > maximum:
        raise ValueError(f"{name} must be at most {maximum:,}, got {number:,}")
    return number


def one_of(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")


def thread_count(threads: int | None) -> int:
    """How many threads to use. `None` means the CPUs that this process may use."""
    if threads is not None:
        return min(whole_number("threads", threads), MAX_THREADS)
    # joblib and Dask set this in their workers. It may list a number for each level of nesting.
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    affinity = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    if affinity not in _CPUS:
        _CPUS[affinity] = available_cpus()
    return min(_CPUS[affinity], (limit.isdecimal() and int(limit)) or MAX_THREADS)
