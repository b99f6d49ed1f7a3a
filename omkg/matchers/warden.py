"""A tiny program that starts a matcher, and sees to it that nothing of the matcher survives.

    python -IS warden.py REPORT_FD SECONDS PROGRAM ARGUMENT...

The kernel charges a new process with the memory of the one that forked it, so omkg cannot start a
matcher itself and still measure it. The warden also stops the matcher when its standard input is
written to or closed, which happens even if omkg is killed. Imports are few, since each run pays for them.
"""

import _signal as signal  # The module `signal` would add half to the time that this takes to start.
import _thread
import os
import resource
import select
import sys
import time

PR_SET_CHILD_SUBREAPER = 36
CANNOT_START = 127


def adopt_orphans() -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def start(command: list[str]) -> int:
    if child := os.fork():
        return child
    try:
        os.setsid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        # Python ignores these two, and a program would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        os.execvp(command[0], command)
    except OSError as error:
        os.write(2, os.fsencode(f"cannot start {command[0]}: {error.strerror}\n"))
    finally:
        os._exit(CANNOT_START)


def kill(target: int) -> None:
    """A process, or with a negative number a group."""
    try:  # noqa: SIM105
        os.kill(target, signal.SIGKILL)
    except OSError:
        pass


def adopted() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):
        try:
            with open(f"/proc/{name}/stat", "rb") as stat:
                if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(name))
        except (OSError, IndexError):
            continue
    return found


def sweep() -> None:
    """Kill and reap all that is left. The children of each victim become ours in turn."""
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for orphan in adopted():
                    kill(orphan)
                time.sleep(0.001)
    except ChildProcessError:
        pass


def main() -> None:
    report, seconds, command = int(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]
    os.set_inheritable(report, False)
    adopt_orphans()
    began = time.perf_counter()
    child = start(command)
    late = []

    def watch() -> None:
        late.append(not select.select([0], [], [], seconds)[0])
        kill(child)

    signal.signal(signal.SIGTERM, lambda *_: kill(child))
    _thread.start_new_thread(watch, ())
    while (ended := os.wait())[0] != child:
        pass
    runtime, timed_out = time.perf_counter() - began, any(late)
    kill(-child)
    sweep()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    code = os.waitstatus_to_exitcode(ended[1])
    os.write(report, f"{code} {timed_out:d} {runtime} {used.ru_utime + used.ru_stime} {peak}".encode())


if __name__ == "__main__":
    main()
    os._exit(0)
