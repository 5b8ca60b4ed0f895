import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from p2puno.crypto import threads
from tests.crypto.scenes import Table

MANY = range(100)


def test_two_threads_see_each_item_once():
    both = threading.Barrier(2, timeout=30)

    def work(items):
        first = next(items)
        both.wait()
        return [first, *items]

    one, other = threads.divide(work, MANY)
    assert sorted(one + other) == list(MANY)


@pytest.mark.parametrize("in_caller", [True, False])
def test_an_error_in_either_thread_reaches_the_caller(in_caller):
    both, caller = threading.Barrier(2, timeout=30), threading.current_thread()

    def work(items):
        both.wait()
        if (threading.current_thread() is caller) == in_caller:
            raise KeyError

    with pytest.raises(KeyError):
        threads.divide(work, MANY)


def test_a_busy_pool_holds_nobody_up(monkeypatch):
    done = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(threads, "_pool", pool)
        blocker = pool.submit(done.wait, 30)
        assert threads.each(str, MANY) == list(map(str, MANY))
        done.set()
        assert blocker.result()


def test_threads_do_not_change_a_proof(monkeypatch):
    threaded = Table(1).chain(20)
    monkeypatch.setattr(threads, "MIN_ITEMS", sys.maxsize)
    assert Table(1).chain(20) == threaded


def test_the_interpreter_exits_and_work_during_its_exit_is_done():
    script = (
        "import atexit; from p2puno.crypto.threads import each; each(abs, range(99)); "
        "atexit.register(lambda: print(sum(each(abs, range(100)))))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout.strip(), result.stderr) == (0, "4950", "")
