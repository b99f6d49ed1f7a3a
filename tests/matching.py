"""Made-up ontologies and matchers for the tests that run real processes."""

import shlex
import sys
import threading
import time
from contextlib import contextmanager
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil

from omkg.formats.alignment import xml as alignment_xml
from omkg.model.alignment import Alignment

A, B = "http://a.example/#", "http://b.example/#"
PYTHON = shlex.quote(sys.executable)


def ontology(namespace, *names):
    classes = "".join(f'<owl:Class rdf:about="{namespace}{name}"/>' for name in names)
    prefixes = (
        'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"'
    )
    return f"<rdf:RDF {prefixes}>{classes}</rdf:RDF>"


def alignment(*pairs):
    return "".join(alignment_xml.write(Alignment.of((A + source, B + target) for source, target in pairs)))


# One of the reference's three cells, and one wrong cell.
ANSWER = alignment(("Paper", "paper"), ("Author", "Venue"))


def write_case(folder):
    folder.mkdir(parents=True)
    (folder / "source.rdf").write_text(ontology(A, "Paper", "Author", "Reviewer"))
    (folder / "target.rdf").write_text(ontology(B, "paper", "Writer", "Reviewers", "Venue"))
    pairs = ("Paper", "paper"), ("Author", "Writer"), ("Reviewer", "Reviewers")
    (folder / "reference.rdf").write_text(alignment(*pairs))
    return folder


def shell(script, *arguments):
    """A spec that runs the script with `answer` defined, which prints ANSWER."""
    return shlex.join(
        ["sh", "-c", f"answer() {{ printf %s {shlex.quote(ANSWER)}; }}; {script}", "sh", *arguments]
    )


def python(code):
    return shlex.join([sys.executable, "-IS", "-c", f"{code}\nprint({ANSWER!r})"])


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def web_matcher(reply=lambda handler: handler.answer(200, ANSWER)):
    """A MELT web matcher on loopback. Gives its port, and the path and fields of each request."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
            form = BytesParser().parsebytes(head + self.rfile.read(int(self.headers["Content-Length"])))
            fields = {
                part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True).decode()
                for part in form.get_payload()
            }
            requests.append((self.path, fields))
            reply(self)

        def answer(self, code, text, length=None):
            self.send_response(code)
            self.send_header("Content-Length", str(length or len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.server_port, requests
        finally:
            server.shutdown()
