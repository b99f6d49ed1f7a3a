from logic import TARGET, S, T, alignment, turtle
from support import write

import omkg


def test_functional_syntax_keeps_every_pair_of_a_disjoint_group(tmp_path):
    text = f"Prefix(:=<{S}>) Ontology(<{S}> DisjointClasses(:A :B :C :D))"
    sides = {
        "source": write(tmp_path / "s.ofn", text),
        "target": write(tmp_path / "t.ttl", turtle(T, TARGET)),
    }
    assert omkg.score(alignment("C > Short, D > Short"), **sides, measures="coherent")[0]["coherent"] == 0
