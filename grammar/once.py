"""A cache for what is costly to build, such as a parser."""

from collections.abc import Callable
from functools import cache, wraps
from threading import RLock
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def built_once(build: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, except that threads which ask at the same time share one build."""
    cached: Callable[..., T] = cache(build)
    lock = RLock()

    @wraps(build)
    def get(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)

    return get
