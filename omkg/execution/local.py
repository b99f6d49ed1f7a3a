"""Jobs on this machine, in further processes where those pay."""

import os
import time
from collections.abc import Callable, Sequence

from omkg.execution.jobs import Job, Result, Results, noting, retold
from omkg.model.errors import OmkgError

# Other processes take about a second to be of use, so shorter work is not shared out.
WORTH_SHARING_SECONDS = 4.0


class Local:
    width = 1

    def map(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> Results[Result]:
        """In this process, until the jobs done so far show that more processes would pay."""
        spent: list[float] = []
        for index, job in enumerate(jobs):
            if _worth_sharing(spent, len(jobs) - index) and (workers := _workers(function, job)) > 1:
                yield from _pooled(function, jobs, index, workers)
                return
            began = time.perf_counter()
            result = function(job)
            spent.append(time.perf_counter() - began)
            yield index, result

    def timed(
        self, function: Callable[[Job], Result], jobs: Sequence[Job], parallel: int = 1
    ) -> Results[Result]:
        if parallel > 1 and len(jobs) > 1:
            yield from _pooled(function, jobs, 0, parallel)
        else:
            yield from enumerate(map(function, jobs))


LOCAL = Local()


def _worth_sharing(spent: list[float], left: int) -> bool:
    # The first job also pays for imports, and perhaps for starting the reasoner.
    typical = spent[1:] or [seconds for seconds in spent if seconds > WORTH_SHARING_SECONDS]
    return left > 1 and sum(typical) * left > WORTH_SHARING_SECONDS * len(typical)


def _workers(*sample: object) -> int:
    """One per core, if each can grow as large as this process. One if the work cannot be sent."""
    import cloudpickle
    import loky
    import psutil

    try:
        cloudpickle.dumps(sample)
    except Exception:  # A user's own measure may hold anything.
        return 1
    return min(
        loky.cpu_count(), psutil.virtual_memory().available // (2 * psutil.Process().memory_info().rss)
    )


def _pooled(
    function: Callable[[Job], Result], jobs: Sequence[Job], start: int, workers: int
) -> Results[Result]:
    """loky, unlike multiprocessing, neither forks a process with threads nor runs the user's script again."""
    import tempfile

    import loky

    # Workers that are killed cannot clean up, so their temporary files go in a folder of ours.
    with tempfile.TemporaryDirectory(prefix="omkg-", ignore_cleanup_errors=True) as folder:
        setup = {"initializer": _serve, "initargs": (os.getpid(),), "env": {"TMPDIR": folder}}
        pool = loky.ProcessPoolExecutor(min(workers, len(jobs) - start), **setup)
        try:
            indexes = {pool.submit(noting, function, jobs[index]): index for index in range(start, len(jobs))}
            for done in loky.as_completed(indexes):
                yield indexes.pop(done), retold(*done.result())
        except loky.BrokenProcessPool:
            raise OmkgError("a worker process was killed, perhaps because memory ran out") from None
        finally:
            pool.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    import signal
    import threading

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=watch, daemon=True).start()
