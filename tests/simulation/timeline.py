"""Simulated time. Calls run in the order they fall due, and ties in the order they were made."""

from heapq import heappop, heappush
from itertools import count


class Call(list):
    """[when, order, function, arguments]: a list, so that the heap compares it at C speed."""

    __slots__ = ()

    def active(self):
        return self[2] is not None

    def cancel(self):
        self[2] = None


class Timeline:
    def __init__(self):
        self.now = 0.0
        self._calls = []
        self._order = count()
        self._failure = None

    def at(self, when, function, *args):
        call = Call((when, next(self._order), function, args))
        heappush(self._calls, call)
        return call

    def after(self, delay, function, *args):
        return self.at(self.now + delay, function, *args)

    def waiting(self, function):
        """How many calls of this function are still to come."""
        return sum(call[2] == function for call in self._calls)

    def abort(self, failure):
        """Raise this from `run`. Raised on the spot, the server's own handlers would swallow it."""
        self._failure = self._failure or failure

    def run(self, seconds):
        calls, end = self._calls, self.now + seconds
        while calls and calls[0][0] <= end and self._failure is None:
            self.now, _, function, args = call = heappop(calls)
            if function is not None:
                call[2] = None
                function(*args)
        if self._failure is not None:
            raise self._failure
        self.now = end
