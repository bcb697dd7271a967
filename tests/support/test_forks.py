import os
import signal
import time

import psutil
import pytest

from reviewcal_stan.support import forks

pytestmark = pytest.mark.skipif(not forks.CAN_FORK, reason="only Linux forks")


def test_tasks_that_fail_or_are_killed_are_handed_back():
    ran_in = forks.shared_zeros((6,), int)

    def work(task, _):
        if task == 3:
            os.kill(os.getpid(), signal.SIGKILL)
        if task == 5:
            raise FloatingPointError
        ran_in[task] = os.getpid()

    assert forks.run_forked(work, 6, 3, lambda: None) == [3, 5]
    assert len(set(ran_in[:3]) - {0, os.getpid()}) == 3 and ran_in[4] == ran_in[1]


def test_all_tasks_are_handed_back_when_no_process_can_start(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert forks.run_forked(lambda *_: None, 3, 2, lambda: None) == [0, 1, 2]


def test_an_interruption_leaves_no_child():
    def interrupt():
        raise KeyboardInterrupt

    before = psutil.Process().children()
    with pytest.raises(KeyboardInterrupt):
        forks.run_forked(lambda *_: time.sleep(60), 2, 2, interrupt)
    assert psutil.Process().children() == before
