"""A pytest plugin, for the whole suite: it makes pytest-timeout's limit hold under pytest-twisted.

The limit is an exception raised from a signal handler. While a test or fixture awaits a Deferred, that lands
in the reactor, which logs it and runs on. So the Deferred that pytest is waiting for is cancelled as well.
"""

import signal

import pytest
import pytest_twisted
from twisted.internet.defer import CancelledError

_awaited = []
_overdue = []
_block_on = pytest_twisted.blockon_default


def _block_on_and_record(deferred):
    _awaited.append(deferred)
    try:
        return _block_on(deferred)
    except CancelledError:
        if deferred in _overdue:
            pytest.fail("Timeout: still awaiting a Deferred at the test's time limit", pytrace=False)
        raise
    finally:
        _awaited.remove(deferred)


def pytest_configure():
    pytest_twisted.blockon_default = _block_on_and_record


@pytest.hookimpl(wrapper=True)
def pytest_timeout_set_timer(settings):
    from twisted.internet import reactor  # not before pytest-twisted has installed it

    def on_alarm(*args):
        try:
            fail_test(*args)
        except pytest.fail.Exception:
            for deferred in _awaited:
                _overdue.append(deferred)
                reactor.callFromThread(deferred.cancel)
            raise

    started = yield
    if settings.method == "signal":
        fail_test = signal.signal(signal.SIGALRM, on_alarm)
    return started
