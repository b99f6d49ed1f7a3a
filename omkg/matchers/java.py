"""What a matcher written in Java is told, and which Java it gets."""

import os
import re
import subprocess

from omkg.matchers.scratch import Scratch

# The memory limit is on the whole process, and Java needs room beside its heap.
HEAP_SHARE = 0.75
# The system properties and JVM arguments that MELT puts into commands. Those that omkg does not set have no value.
NAMES = (
    *("file.separator", "path.separator", "File.pathSeparator", "line.separator"),
    *("java.io.tmpdir", "user.dir", "user.home", "Xmx", "Xms", "Xss"),
)


def heap_option(scratch: Scratch) -> str:
    return f"-Xmx{max(2, int(scratch.memory * HEAP_SHARE) // 2**20)}m"


def values(scratch: Scratch) -> dict[str, str]:
    return {
        "file.separator": os.sep,
        "path.separator": os.pathsep,
        "File.pathSeparator": os.pathsep,
        "line.separator": os.linesep,
        "java.io.tmpdir": str(scratch.temporary),
        "user.dir": str(scratch.work),
        "user.home": scratch.environment().get("HOME", ""),
        "Xmx": heap_option(scratch),
    }


def version_of(program: str) -> int | None:
    """The major version, which until Java 8 was written as 1.8. None if the program does not say."""
    done = subprocess.run([program, "-version"], capture_output=True, text=True, errors="replace")
    found = re.search(r'version "(?:1\.)?(\d+)', done.stderr + done.stdout)
    return int(found[1]) if found else None
