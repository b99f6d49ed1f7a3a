import pytest

from omkg.model.budget import Budget
from omkg.model.notices import tracker
from omkg.reasoning import clock


def test_a_bar_follows_the_time_that_is_used_and_ends_with_an_interrupt(monkeypatch):
    now, shown = [0.0], []
    monkeypatch.setattr(clock, "time", type("Time", (), {"monotonic": lambda: now[0]}))

    def track(items, label, total):
        try:
            for item in items:
                yield item
                shown.append((label, item, total))
        finally:
            shown.append("closed")

    token, running = tracker.set(track), clock.Clock(Budget(10))
    with pytest.raises(KeyboardInterrupt), running.shown("Repairing"):
        now[0] = 2.5
        running.check()
        raise KeyboardInterrupt
    tracker.reset(token)
    assert shown == [("Repairing", 1, 10), ("Repairing", 2, 10), "closed"]
