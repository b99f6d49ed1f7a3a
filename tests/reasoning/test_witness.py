from unittest.mock import patch

import pytest
from logic import SOURCE, TARGET, task, values

from omkg.reasoning.hermit import problem
from omkg.reasoning.hermit.worker import WORKER

# Only HermiT can tell whether Mixed is satisfiable.
CASES = SOURCE + ":Mixed rdfs:subClassOf [ owl:unionOf (:Paper :Review) ] ."
APART = TARGET + ":Text owl:disjointWith :Human . :Odd rdfs:subClassOf [ owl:unionOf (:Short :Article) ] ."


@pytest.mark.parametrize(
    ("cells", "unsatisfiable", "asked"),
    [
        ("Document < Text, Mixed < Text, Person = Human", 0, False),
        ("Document < Text, Mixed < Human", 1, True),
        ("Document < Human, Mixed < Odd", 1, True),
    ],
)
def test_a_slow_model_answers_for_the_cells_that_it_can_be_made_to_fit(
    cells, unsatisfiable, asked, monkeypatch
):
    monkeypatch.setattr(problem, "SLOW_SECONDS", 0)
    pair = task(CASES, APART)
    assert values("", pair, "unsatisfiable_classes") == (0,)
    with patch.object(WORKER, "ask", wraps=WORKER.ask) as ask:
        assert values(cells, pair, "unsatisfiable_classes") == (unsatisfiable,)
    assert ask.called == asked
