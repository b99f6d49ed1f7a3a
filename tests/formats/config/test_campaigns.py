import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from omkg.formats.config.campaigns import read_plan
from omkg.formats.config.parameters import read_parameters
from omkg.formats.config.tools import read_tools
from omkg.formats.track.generated import read_lexicon
from omkg.model.errors import FormatError
from omkg.model.tool import RunLimits
from omkg.model.track import Document
from omkg.model.units import seconds, size_in_bytes

TOOL = "name = 'T'\nversion = '1'\n"


def test_an_included_file_gives_defaults_and_keeps_its_own_folder(tmp_path):
    write(tmp_path / "a/p.yaml", "threshold: 0.5")
    base = "repeat = 2\ntracks = '.'\nlimits = {timeout = '2h', memory = '1GiB'}\n"
    write(tmp_path / "a/base.toml", base + "[matchers]\nA = 'a'\nB = {run = 'b', parameters = 'p.yaml'}")
    main = "\ufeffinclude = ['a/base.toml']\r\ntracks = ['.']\r\nlimits.timeout = 5\r\nmatchers.A = 'new'"
    plan = read_plan(Document.at(write(tmp_path / "main.toml", main)))
    assert (plan.name, plan.repeat, plan.limits) == ("main", 2, RunLimits(5, 2**30))
    assert plan.tracks == (tmp_path / "a", tmp_path)
    found = [(matcher.spec, matcher.parameters, folder) for matcher, folder in plan.matchers.values()]
    assert found == [("new", {}, tmp_path), ("b", {"threshold": 0.5}, tmp_path / "a")]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_plan, "a = \nb", "f.toml, line 1, column 5: not valid TOML"),
        (read_plan, "track = '.'", "Did you mean tracks"),
        (read_plan, "include = 'absent'", "f.toml, include: .*absent was not found"),
        (read_plan, "repeat = 'two'", "repeat: expected a whole number"),
        (read_plan, "repeat = 0", "f.toml: repeat must lie between"),
        (read_plan, "include = 'f.toml'", "includes itself"),
        (read_plan, "limits.timeout = 'long'", "limits.timeout: expected a duration"),
        (read_plan, "limits.memory = 8", "limits: .*Give a unit"),
        (read_plan, "matchers.M.output = 'x'", "matchers.M: the key run is missing"),
        (read_plan, "matchers.LogMap4.0 = 'x'", "needs quotes"),
        (read_plan, "matchers.M = {run = 'x', grid.k = []}", "matchers.M.grid.k: the factor k has no levels"),
        (read_plan, "oracle = 'some'", "oracle: expected a number"),
        (read_plan, "generate.g.sizes = ['big']", "generate.g.sizes: expected a whole number"),
        (read_plan, "a = " + "[" * 5000, "not valid TOML"),
        (read_tools, "name = 'T'", "version is missing"),
        (read_tools, "name = 'T'\nversion = 1.10", "version: expected text in quotes"),
        (read_tools, TOOL + "short_name = 'far too long'", "at most 8"),
        (read_tools, TOOL + "entities = ['tbox']", "expected class or property or instance"),
        (read_tools, TOOL + "homepage = 'javascript:alert(1)'", "http"),
        (read_tools, f"[[tool]]\n{TOOL}[[tool]]\n{TOOL}memory = 'lots'", "tool 2.memory: expected a size"),
        (read_parameters, "- a", "a map"),
        (read_parameters, '{"a": ', "not valid JSON"),
        (read_lexicon, "a,b\nc\n", "line 2: 'c' has no replacement"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_mistake_is_named_with_its_place(tmp_path, read, text, message):
    with pytest.raises(FormatError, match=message):
        read(Document.at(write(tmp_path / "f.toml", text)))


@given(st.integers(1, 10**6))
def test_units(number):
    assert size_in_bytes(f"{number} MB") == size_in_bytes(number * 10**6) == number * 10**6
    assert size_in_bytes(f"{number}KiB") == size_in_bytes(f"{number}k") == number * 1024
    assert seconds(f"{number}h") == seconds(f"{number * 60}min") == number * 3600
