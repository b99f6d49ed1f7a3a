"""An `omkg` command that is forked from a process with the libraries loaded, since loading is most of a short one.

`python forking.py SOCKET` waits for commands until its input closes.
"""

import json
import os
import pkgutil
import select
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module

CLIENT = """#!{python} -IS
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect({address!r})
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(json.dumps([sys.argv[1:], os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    sys.exit(int(server.recv(8)))
"""


@contextmanager
def forked_omkg(folder):
    """While this lasts, the folder has a program `omkg`."""
    address = str(folder / "socket")
    (folder / "omkg").write_text(CLIENT.format(python=os.path.realpath(sys.executable), address=address))
    (folder / "omkg").chmod(0o755)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", __file__, address], **pipes) as server:
        assert server.stdout.readline()
        yield


def next_command(address):
    """Returns only in a new process, which has the caller's streams, folder and environment."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = socket.create_server(address, family=socket.AF_UNIX)
    os.write(1, b"ready\n")
    while listener in select.select([listener, 0], [], [])[0]:
        with listener.accept()[0] as client:
            if os.fork() == 0:
                return _take_over(client)
    sys.exit()


def _take_over(client):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    streams = socket.recv_fds(client, 1, 3)[1]
    arguments, folder, environment = json.loads(client.makefile().readline())
    if child := os.fork():
        client.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        os._exit(0)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    return arguments


if __name__ == "__main__":
    import gc

    from omkg import cli, views, workflows

    for package in (cli, views, workflows):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for name in ("omkg.store.derived", "scipy.stats"):
        import_module(name)
    gc.freeze()
    cli.main(next_command(sys.argv[1]), prog_name="omkg")
