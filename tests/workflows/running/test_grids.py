import json
import signal
import subprocess
import sys

import pytest
from matching import alignment, eventually, is_alive, lines, shell
from support import write

import omkg

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")

# Made up: only the large model with the terse prompt finds all three cells, and a run costs k.
SCRIPT = """echo "$2 $3 $4" >> "$1/runs"
test $(wc -l < "$1/runs") = 10 && echo $$ > "$1/pid" && exec sleep 600
echo "{\\"cost\\": $4}" >> "$MATCHER_USAGE"
if test "$2 $3" = 'large Same? $(hush)'; then cat "$1/all"; else cat "$1/one"; fi
"""
CAMPAIGN = """tests = "one"
[matchers.llm]
run = "sh llm.sh ${here} ${model} ${prompt} ${k}"
parameters = { stop = [1, 5], key = "hush" }
[matchers.llm.grid]
model = ["small", "medium", "large"]
prompt = { terse = "Same? $(hush)", long = "Are these the same?" }
k = [1, 2, 5, 10]
"""


def test_a_grid_of_24_runs_from_a_file_resumes_after_ctrl_c_and_is_ranked(track, tmp_path):
    write(tmp_path / "llm.sh", SCRIPT)
    write(tmp_path / "one", alignment(("Paper", "paper")))
    write(tmp_path / "all", (track / "one/reference.rdf").read_text())
    file = write(tmp_path / "c.toml", f"tracks = {json.dumps(track.name)}\n{CAMPAIGN}")
    with subprocess.Popen(
        [sys.executable, "-m", "omkg", "run", file],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        eventually(lambda: lines(tmp_path / "pid"))
        process.send_signal(signal.SIGINT)
    eventually(lambda: not is_alive(*lines(tmp_path / "pid")))
    assert process.returncode and len(omkg.view("c")) == 9

    rows = {row["system"]: (row["f1"], row["cost"]) for row in omkg.run(file)}
    assert (len(rows), len(lines(tmp_path / "runs")), len(set(lines(tmp_path / "runs")))) == (24, 25, 24)
    assert (rows["llm+large+terse+k=5"], rows["llm+small+long+k=2"]) == ((1, 5), (0.5, 2))
    # It is best on both, so any weights put it first.
    assert omkg.rank("c", weights={"f1": 2, "cost": 1})[0]["system"] == "llm+large+terse+k=1"

    given = json.loads(omkg.query("logs", {"system": "llm+small+long+k=2"})[0]["parameters"])
    assert given == {"stop": [1, 5], "key": "hush", "model": "small", "prompt": "Are these the same?", "k": 2}
    pooled = omkg.view("c", by="tool,k", measures="cost")
    assert (set(pooled["tool"]), pooled["k"], pooled["cost"]) == ({"llm"}, [1, 2, 5, 10], [6, 12, 30, 60])
    public = omkg.Store.at().read_public()
    assert public.ask("ASK { ?system omkg:factor [ rdfs:label 'prompt' ; omkg:level 'terse' ] }")
    assert "hush" not in "".join(map(str, public.database))


def test_the_command_line_gives_levels_to_one_matcher_or_to_all(track, tmp_path, omkg_cli):
    write(tmp_path / "t.toml", f"name = 'T'\nversion = '2'\nrun = {json.dumps(shell('answer'))}")
    omkg.import_tool(tmp_path / "t.toml")
    options = ["--grid=T.k=0.50,x", "--grid=k=1", "--grid=cot=true", "--tests=one"]
    options += ["--parameters", write(tmp_path / "p.json", '{"k": 9, "other": 9}')]
    omkg_cli("run", track, "--campaign=c", "--matcher=T", "--matcher=v1.0=true", *options)
    assert {row["system"]: json.loads(row["parameters"]) for row in omkg.query("logs")} == {
        "T+k=0.5+cot=true": {"k": 0.5, "cot": True, "other": 9},
        "T+x+cot=true": {"k": "x", "cot": True, "other": 9},
        "v1.0+k=1+cot=true": {"k": 1, "cot": True, "other": 9},
    }
    assert sorted(omkg.view("c", by="tool")["tool"]) == ["T", "v1.0"]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (
            {"a": range(20), "b": range(16)},
            "matcher M: its grid has 320 combinations, and may have at most 300",
        ),
        ({"k": []}, "no levels"),
        ({"k": [1, "1"]}, "the level 1 twice"),
        ({"k": [[1, 2]]}, "Give other values a name"),
        ({"top-k": [1]}, "letters, digits"),
        ({"seed": [1, 2]}, "each repeat has its own"),
        ({"cost": [1]}, "name of a measure"),
        ({"source": [1]}, "name of a placeholder"),
        ({"N.k": [1]}, "no matcher"),
        ({"a": ["x", "x+y"], "b": ["y+z", "z"]}, r"two systems would be named M\+x\+y\+z"),
    ],
    ids=range(10),
)
def test_a_bad_grid_is_refused_before_anything_is_stored(track, grid, message):
    with pytest.raises(omkg.OmkgError, match=message):
        omkg.run(track, "c", {"M": "true"}, grid=grid)
    assert not omkg.Store.at().exists()
