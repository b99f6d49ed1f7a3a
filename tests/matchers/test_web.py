import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from matching import ANSWER, web_matcher

from omkg.model.track import Document


def test_the_files_are_posted_as_melt_names_them(attempt, case):
    with web_matcher() as (port, requests):
        given = {"input": Document.at(case / "reference.rdf"), "parameters": "{}"}
        outcome, text = attempt(f"http://127.0.0.1:{port}", **given)
    [(path, fields)] = requests
    assert (outcome.status, text, path) == ("ok", ANSWER, "/match")
    assert list(fields) == ["source", "target", "inputAlignment", "parameters"]
    assert fields["target"] == (case / "target.rdf").read_text()
    assert outcome.peak_memory is None and outcome.cpu_time is None


@pytest.mark.parametrize(
    ("reply", "status", "cause"),
    [
        ((500, "no such ontology"), "crashed", "HTTP status 500: no such ontology"),
        ((500, "java.lang.OutOfMemoryError"), "out_of_memory", "HTTP status 500"),
        ((302, ""), "crashed", "HTTP status 302"),
        ((200, ""), "no_output", "empty"),
        ((200, ANSWER, 10**6), "crashed", "broke off"),
    ],
    ids=range(5),
)
def test_failures(attempt, reply, status, cause):
    with web_matcher(lambda handler: handler.answer(*reply)) as (port, _):
        outcome, text = attempt(f"http://127.0.0.1:{port}/match")
    assert (outcome.status, text) == (status, "")
    assert cause in outcome.cause


def test_a_reply_that_trickles_meets_the_time_limit(attempt):
    def trickle(handler):
        handler.answer(200, "", 10**6)
        with suppress(OSError):
            while handler.wfile.write(b" "):
                time.sleep(0.02)

    with web_matcher(trickle) as (port, _):
        assert attempt(f"http://127.0.0.1:{port}", timeout=0.3)[0].status == "timeout"


def test_usage_comes_with_the_reply_or_on_the_way_and_outlives_a_failure(attempt):
    def reply(handler):
        told = handler.headers
        address = urlsplit(told["Matcher-Usage"])
        with closing(HTTPConnection(address.netloc)) as connection:
            connection.request("POST", address.path, f'{{"tokens": {told["Matcher-Seed"]}}}')
            connection.getresponse().close()
        handler.send_response(500)
        handler.send_header("Matcher-Usage", f'{{"tokens": 100, "calls": {told["Matcher-Repeat"]}}}')
        handler.end_headers()

    with web_matcher(reply) as (port, _):
        outcome, _ = attempt(f"http://127.0.0.1:{port}", repeat=2, seed=8)
    assert (outcome.status, outcome.usage.amounts) == ("crashed", {"tokens": 108, "calls": 2})
