"""The expected values follow from the rules of the SEALS client's class Oracle, by hand."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from omkg.matchers import oracle as module
from omkg.matchers.callbacks import ask_oracle
from omkg.matchers.loopback import served
from omkg.matchers.oracle import Oracle, requests_in
from omkg.model.errors import OmkgError
from omkg.model.oracle import OracleKnowledge

RIGHT = frozenset({("a", "x", "="), ("b", "y", "<")})


def cells(text):
    return [(pair[0], pair[-1], pair[1:-1] or "=") for pair in text.split()]


@pytest.mark.parametrize(
    ("asked", "requests"),
    [
        ("", 0),
        ("ax ay", 1),
        ("ax bx", 1),
        ("ax by", 2),
        ("ax ay az", 1),
        ("ax ay by", 1),
        ("ax ay bz", 2),
        ("aw ax ay az", 4),
    ],
)
def test_two_or_three_cells_that_share_an_entity_are_one_request(asked, requests):
    assert requests_in(cells(asked)) == requests


@pytest.mark.parametrize(("rate", "said"), [(0, "11010 00"), (1, "00101 00")])
def test_either_direction_is_one_question_and_an_unknown_pair_is_always_no(rate, said):
    oracle = Oracle(OracleKnowledge(rate, RIGHT, frozenset({("c", "z")})), 1)
    assert oracle.ask(cells("ax xa by y>b ay cz zc")) == [digit == "1" for digit in said.replace(" ", "")]
    assert (oracle.dialogue().requests, len(oracle.dialogue().answers)) == (7, 5)


def test_errors_come_at_their_rate_from_the_seed_and_the_reference_in_any_order():
    wrong = [(f"s{number}", "t", "=") for number in range(2000)]

    def errors(seed, asked=wrong, right=RIGHT):
        said = Oracle(OracleKnowledge(0.2, right), seed).ask(asked)
        return {cell for cell, yes in zip(asked, said, strict=True) if yes}

    # 400 are expected, with a standard deviation of 18.
    assert 340 < len(errors(1)) < 460
    assert errors(2) != errors(1) == errors(1, wrong[::-1]) != errors(1, right=frozenset())


def test_questions_over_loopback(monkeypatch):
    def request(method, path, body=None):
        connection = HTTPConnection(urlsplit(address).netloc)
        connection.request(method, path, body)
        with connection.getresponse() as reply:
            return reply.status, json.load(reply)

    oracle = Oracle(OracleKnowledge(0, RIGHT), 1)
    with served(oracle.respond) as address:
        path = urlsplit(address).path
        assert request("GET", f"{path}?source=b&target=y&relation=%3C") == (200, True)
        assert request("POST", path, '[{"source": "a", "target": "x"}, ["a", "y"]]') == (200, [True, False])
        assert ask_oracle(address, [("a", "x", 0.9), ("b", "y", "SubsumedBy", 0.9)]) == [True, True]
        assert request("GET", "/?source=a&target=x")[0] == 404
        for bad in (
            "a,x",
            '{"source": "a"}',
            '{"source": "a", "target": "x", "rel": "<"}',
            '[["\\ud800", "x"]]',
        ):
            assert request("POST", path, bad)[0] == 400
        monkeypatch.setattr(module, "ORACLE_CELLS", 3)
        with pytest.raises(OmkgError, match="at most 3 cells"):
            ask_oracle(address, "c", "z")
    assert oracle.dialogue().requests == 4
