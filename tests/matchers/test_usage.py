import pytest
from support import write

from omkg.matchers.usage import read_usage
from omkg.measures.families.efficiency import USAGE
from omkg.model.usage import USAGE_MEASURES, Usage


def test_reports_add_up_in_any_layout(tmp_path):
    text = '\ufeff{"tokens": 5, "cost": 0.1}\r\n\n{\n "tokens": 7.0\n}{"cost": 0.2, "tokens": null, "calls": null}'
    assert read_usage(write(tmp_path / "u", text)) == Usage({"tokens": 12, "cost": 0.1 + 0.2}, ("tokens",))
    assert read_usage(tmp_path / "absent") == read_usage(write(tmp_path / "u", "{}")) == Usage()
    assert {family.id: family.measures[0].integer for family in USAGE} == USAGE_MEASURES


@pytest.mark.parametrize(
    ("report", "fault"),
    [
        ("tokens=5", "expected a JSON object"),
        ('{"tokens": 5', "expected a JSON object"),
        ("[" * 5000, "expected a JSON object"),
        ('{"token": 5}', "expected tokens, cost, calls, not 'token'"),
        ('{"tokens": 1.5}', "tokens must be a whole number"),
        ('{"calls": true}', "calls must be"),
        ('{"cost": -1}', "cost must be"),
        ('{"cost": NaN}', "cost must be"),
        ('{"cost": 1e999}', "cost must be"),
    ],
    ids=range(9),
)
def test_a_bad_report_is_named_and_leaves_a_bound(tmp_path, report, fault):
    usage = read_usage(write(tmp_path / "u", f'{{"calls": 1}}\n{report}\n{{"calls": 2}}'))
    assert (usage.amounts, usage.partial) == ({"calls": 3}, ("calls",))
    assert usage.fault.startswith(f"report 2: {fault}")
