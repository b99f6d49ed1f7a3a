import json

import pytest
from support import write

PANEL = "expert,criterion,best_to_other,other_to_worst\na,Time,4,1\na,Recall,1,4\n"


def test_from_a_table_and_a_survey_to_a_ranking(omkg_cli, tmp_path):
    table, panel = (
        write(tmp_path / "c.csv", "System,Time,Rec.\nx,1,50%\ny,4,100%\n"),
        write(tmp_path / "s.csv", PANEL),
    )
    assert omkg_cli("import", "table", table).exit_code == 0
    assert "expert-" in omkg_cli("import", "survey", panel).stdout
    found = omkg_cli(
        "weights", "s", "--gamma-prior", "0.1", "--graph", tmp_path / "w.svg", "--format", "json"
    )
    assert [(row["survey"], row["criterion"]) for row in json.loads(found.stdout)] == [
        ("s", "Time"),
        ("s", "Recall"),
    ]
    assert ">Recall<" in (tmp_path / "w.svg").read_text()
    found = omkg_cli("rank", "c", "--weights", "time=1,recall=3", "--format", "json")
    assert json.loads(found.stdout) == [
        {"rank": 1, "system": "y", "ecp": 0.75},
        {"rank": 2, "system": "x", "ecp": 0.5625},
    ]
    # Level where 0.75 t + 0.5 (1 − t) = 1 − t, at t = 0.4.
    assert "Moving 15.0% of the weight brings x level with y" in found.stderr
    omkg_cli("rank", "c", "--survey", "s", "--no-store", "--graph", tmp_path / "o.svg")
    assert "ECP" in (tmp_path / "o.svg").read_text()
    assert len(json.loads(omkg_cli("query", "rankings", "--format", "json").stdout)) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rank", "c", "--weights", "f1"], "expected NAME=VALUE"),
        (["rank", "c", "--weights", "f1=1,f1=2"], "f1 is given twice"),
        (["rank", "c", "--graph", "g.gif"], "must end in .svg"),
        (["weights", "s", "--gamma-prior", "flat"], "expected SHAPE,RATE"),
        (["weights", "s", "--gamma-prior", "0"], "a shape and a rate"),
        (["weights", "s", "--gamma-prior", "1000,0.00001"], "prior's mean"),
        (["weights", "s", "--seed", "-1"], "the seed must be"),
        (["weights", "absent.xlsx"], "No such file"),
        (["survey", "s.xlsx", "--criteria", "a,b\x01"], "printable characters"),
        (["survey", "s.xlsx", "--criteria", "one"], "2 to 20 criteria"),
    ],
)
def test_bad_requests_get_a_message(omkg_cli, arguments, message):
    found = omkg_cli(*arguments)
    assert found.exit_code != 0
    assert message in found.stderr
