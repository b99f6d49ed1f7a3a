import pytest
from matching import lines, shell

import omkg
from omkg.graph.campaigns import executions

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")


@pytest.fixture
def given(track, tmp_path):
    """Runs a matcher, and gives the repeat and the seed of each run that was made."""

    def given(name, **options):
        (tmp_path / "runs").unlink(missing_ok=True)
        spec = shell(f'echo "$1 $2" >> {tmp_path}/runs', "${repeat}", "${seed}")
        omkg.run(track, "c", {name: spec}, tests="one", **options)
        return lines(tmp_path / "runs")

    return given


def test_a_campaign_keeps_its_seed_for_later_repeats_and_systems(given):
    assert given("A") == ["1 1"]
    assert given("A", seed=40) == ["1 40"]
    assert given("B", repeat=2) == ["1 40", "2 41"]
    assert omkg.query("executions")["seed"] == [40, 40, 41]
    with pytest.raises(omkg.OmkgError, match="A ran in c with the seed 40"):
        given("B", seed=7)


def test_a_run_that_was_stored_without_a_seed_stands(given, monkeypatch):
    node = executions.node
    with monkeypatch.context() as patch:
        patch.setattr(executions, "node", lambda i, k, facts: node(i, k, facts | {"omkg:repeatSeed": None}))
        given("A")
    assert given("A", seed=5, repeat=2) == ["2 6"]
