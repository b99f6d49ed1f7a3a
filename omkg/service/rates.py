"""Limits on how often secret links are used."""

import threading
import time
from collections import deque

from werkzeug.exceptions import TooManyRequests


class RateLimit:
    """So many uses in any minute by one holder, and so many by all."""

    def __init__(self, each: int, everyone: int, what: str) -> None:
        self._each, self._everyone, self._what = each, everyone, what
        self._recent: deque[tuple[float, object]] = deque()
        self._lock = threading.Lock()

    def count(self, holder: object) -> None:
        with self._lock:
            while self._recent and self._recent[0][0] < time.monotonic() - 60:
                self._recent.popleft()
            if (
                sum(other == holder for _, other in self._recent) >= self._each
                or len(self._recent) >= self._everyone
            ):
                raise TooManyRequests(
                    f"Too many {self._what} in one minute. Wait a little, and send it again.", retry_after=60
                )
            self._recent.append((time.monotonic(), holder))
