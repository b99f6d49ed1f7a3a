"""Usage and the oracle, from the matcher to the table."""

import json

import pytest
from matching import A, B, alignment, shell
from support import write

import omkg
from omkg.matchers.runner import perform
from omkg.workflows.running import campaign

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")


def reporting(report, then="answer"):
    return shell(f"echo '{report}' >> \"$1\"; {then}", "${usage}")


def test_no_total_of_usage_passes_for_more_than_it_is(track, tmp_path):
    assert "cost" not in omkg.run(track, "c", {"silent": shell("answer")}).columns
    once = f'mkdir {tmp_path}/flag && echo \'{{"cost": 1}}\' > "${{MATCHER_USAGE}}"; answer'
    matchers = {
        "whole": reporting('{"cost": 0.25} {"cost": 0.5}'),
        "crashing": reporting('{"cost": 2}', "false"),
        "garbled": reporting('{"cost": 3} {"cost": "$4"}'),
        "forgetful": shell(once),
    }
    with pytest.warns(omkg.Notice, match="garbled on one: .* report 2: cost must be a number"):
        table = omkg.run(track, "c", matchers)
    assert {r["system"]: (r["tp"], r["cost"], r["cost_bound"], r["cost_unreported"]) for r in table} == {
        "whole": (2, 1.5, None, None),
        "crashing": (0, 4, "lower", None),
        "garbled": (2, 6, "lower", None),
        "forgetful": (2, None, None, 1),
        "silent": (2, None, None, 2),
    }
    assert "tokens" not in table.columns
    assert omkg.view("c", by="test", measures="cost", where="system=forgetful")["cost"] == [1, None]
    totals = "SELECT ?name { ?total omkg:systemName ?name ; omkg:cost ?cost } ORDER BY ?name"
    assert omkg.Store.at().read().select(totals)["name"] == ["crashing", "garbled", "whole"]


def test_an_interrupted_campaign_lists_what_is_missing_and_has_no_total(track, monkeypatch):
    def first_only(job):
        if job.test == "two":
            raise KeyboardInterrupt
        return perform(job)

    matchers = {"M": reporting('{"cost": 1}')}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(campaign, "perform", first_only)
        omkg.run(track, "c", matchers)
    assert omkg.view("c", by="system,test")["status"] == ["ok", "missing"] and omkg.view("c")["cost"] == [
        None
    ]
    table = omkg.run(track, "c", matchers)
    assert table["cost"] == [2] and not table[0].get("cost_unreported")


def trusting(source, target, oracle, usage):
    usage(calls=2)
    cells = [(A + "Paper", B + "paper"), (A + "Paper", B + "Venue"), (A + "Author", B + "Venue")]
    yield from (cell for cell, right in zip(cells, oracle(cells), strict=True) if right)
    if not oracle(B + "paper", A + "Paper"):
        yield A + "Author", B + "Writer"


def test_an_oracle_that_always_errs_by_hand_and_through_the_journal(track, tmp_path, monkeypatch):
    def killed(*_):
        raise SystemExit

    options = {"tests": "one", "oracle": 1, "blind": True}
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(campaign, "_store", killed)
        omkg.run(track, "c", {"M": trusting}, seed=9, **options)
    monkeypatch.setattr(campaign, "perform", killed)
    [row] = omkg.run(track, "c", {"M": trusting}, **options)
    # It is told no, yes, yes and no again, and so gives two wrong cells and Author = Writer. The changed
    # reference has those three and Reviewer = Reviewers, so F1 is 2·3 / (3 + 4).
    assert [row[name] for name in ("tp", "fp", "calls", "oracle_requests", "oracle_cells")] == [1, 2, 2, 2, 3]
    assert row["oracle_reference_f1"] == pytest.approx(6 / 7)
    counts = omkg.view("c", measures="oracle_false_yes,oracle_false_no,oracle_precision")[0]
    assert list(counts.values())[1:] == [2, 1, 0]
    asked = omkg.query("oracle-questions")
    assert (asked["answer"], asked["truth"]) == ([False, True, True], [True, False, False])
    public = omkg.Store.at().read_public()
    assert public.ask("ASK { ?e omkg:oracleErrorRate 1e0 ; omkg:repeatSeed 9 . ?o omkg:oracleRequests 2 }")
    assert A + "Paper" not in "".join(map(str, public.database))
    omkg.set_access("c", "public")
    assert omkg.Store.at().read_public().ask("ASK { ?question omkg:oracleAnswer true }")


def test_an_oracles_runs_follow_the_reference_and_the_matcher_never_has_it(track, omkg_cli):
    spec = shell("answer; env >&2; grep -rl '#Reviewer\"' .. | xargs grep -c Reviewers >&2; false")
    command = (
        "run",
        track,
        "--campaign=c",
        f"--matcher=M={spec}",
        "--tests=one",
        "--oracle=0",
        "--format=json",
    )
    [row] = json.loads(omkg_cli(*command).stdout)
    assert (row["oracle_requests"], row["oracle_requests_bound"], row["oracle_precision"]) == (
        0,
        "lower",
        None,
    )
    log = omkg.query("logs")[0]["log"]
    # Only the reference has both of these names.
    assert "MATCHER_ORACLE=http://127.0.0.1:" in log and log.endswith("\n0\n")
    write(track / "one/reference.rdf", alignment(("Paper", "paper")))
    assert "M is not what it was" in omkg_cli(*command).stderr
