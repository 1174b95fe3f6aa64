"""State that bot processes share: which thread is whose, what has been handled, and who must wait."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from workers.connection import LUA_NOW, Connection

HOUR = 3600
HANDLING_MILLISECONDS = 2500

_ADMIT = (
    LUA_NOW
    + """
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ARGV[3])
if not redis.call('ZSCORE', KEYS[1], ARGV[1]) and redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then
    return math.ceil(redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')[2] + ARGV[3] - now)
end
redis.call('ZADD', KEYS[1], 'NX', now, ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[3])
return 0
"""
)
# The key lives for as long as there are turns ahead, so its remaining life is the wait.
_TAKE_TURN = """
local wait = math.max(0, redis.call('PTTL', KEYS[1]))
redis.call('SET', KEYS[1], 1, 'PX', wait + ARGV[1])
return wait
"""


class Thread(NamedTuple):
    meeting: str
    began_with_meeting: bool


class Traffic:
    def __init__(self, redis: Connection, retention_days: float) -> None:
        self._redis = redis
        # A thread outlives its meeting, so that a late reply can be told that the meeting has expired.
        self._thread_seconds = int((retention_days + 90) * 24 * HOUR)

    def link(self, channel: str, ts: str, meeting_id: str, began_with_meeting: bool = False) -> None:
        name = f"rt:thread:{channel}:{ts}"
        fields = {"meeting": meeting_id, **({"ours": "1"} if began_with_meeting else {})}
        self._redis.pipeline().hset(name, mapping=fields).expire(name, self._thread_seconds).execute()

    def thread(self, channel: str, ts: str) -> Thread | None:
        meeting, ours = self._redis.hmget(f"rt:thread:{channel}:{ts}", "meeting", "ours")
        return Thread(meeting.decode(), bool(ours)) if meeting else None

    @contextmanager
    def once(self, event: str) -> Iterator[bool]:
        """True for the delivery that should handle an event. If its process dies, a redelivery takes over."""
        name = f"rt:handled:{event}"
        while not self._redis.set(name, "handling", nx=True, px=HANDLING_MILLISECONDS):
            if self._redis.get(name) == b"done":
                yield False
                return
            time.sleep(0.01)
        yield True
        self._redis.set(name, "done", ex=HOUR)

    def wait_for_quota(self, person: str, request: str, limit: int) -> int:
        """Count a request against the hourly limit. Returns 0, or the seconds until there is room for it."""
        return int(self._redis.eval(_ADMIT, 1, f"rt:requests:{person}", request, limit, HOUR))

    def take_turn(self, every_seconds: float) -> float:
        """Join the line for a progress edit. Returns the seconds to wait."""
        return float(self._redis.eval(_TAKE_TURN, 1, "rt:progress-turns", int(every_seconds * 1000))) / 1000

    def pause(self, what: str, seconds: float) -> None:
        self._redis.set(f"rt:paused:{what}", 1, px=max(1, int(seconds * 1000)))

    def paused_for(self, what: str) -> float:
        return max(0.0, float(self._redis.pttl(f"rt:paused:{what}")) / 1000)
