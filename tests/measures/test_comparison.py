"""Expected values here are worked by hand."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

import omkg
from omkg import Notice, Profile
from omkg.formats.config.profiles import built_in_profiles


def cells(text):
    """ "a=x a<y@0.5" as cells from http://s# to http://t#; `-` is the missing side."""
    parsed = []
    for token in text.split():
        cell, _, confidence = token.partition("@")
        sides = (
            f"http://{side}#{name}" if name != "-" else "null"
            for side, name in zip("st", cell[::2], strict=True)
        )
        parsed.append((*sides, cell[1], float(confidence or 1)))
    return parsed


def counts(found, reference, **options):
    row = omkg.score(found, reference=reference, **options)[0]
    return row["tp"], row["fp"], row["fn"]


def test_the_classical_measures():
    wanted = {"size": 5, "precision": 3 / 5, "recall": 3 / 4, "f1": 2 / 3, "fallout": 2 / 5, "overall": 1 / 4}
    wanted |= {"hamming": 3 / 6, "f2": 5 / 7, "f0_5": 5 / 8, "f_alpha_1": 3 / 5, "f_alpha_0": 3 / 4}
    measures = "fallout,overall,hamming,F2,f0.5,f_alpha_1,f_alpha_0"
    row = omkg.score(cells("a=a b=b c=c d=x e=y"), reference=cells("a=a b=b c=c d=d"), measures=measures)[0]
    assert {name: row[name] for name in wanted} == pytest.approx(wanted)


def test_the_weighted_measures():
    measures = ["weighted_precision", "weighted_recall", "weighted_hamming"]
    row = omkg.score(
        cells("a=a@0.8 b=x@0.1 d=d@1.5"), reference=cells("a=a c=c@0.5 d=d e=e"), measures=measures
    )[0]
    assert [row[name] for name in measures] == pytest.approx([1 - 0.3 / 3, 1 - 1.7 / 4, 1.8 / 5])


def test_relations_and_unknown_cells():
    found, reference = cells("a<a b=b c>c c<c"), cells("a=a b?b c=c")
    assert counts(found, reference) == (0, 3, 2)
    assert counts(found, reference, profile="alignment-api") == (3, 0, 0)
    assert counts(found, reference, profile=Profile(unknown_cells="scored")) == (0, 4, 3)


def test_empty_sets():
    assert omkg.score([], reference=cells("a=a"))[0]["precision"] == 0
    row = omkg.score([], reference=cells("a=a"), profile="alignment-api")[0]
    assert (row["precision"], row["recall"], row["f1"]) == (1, 0, 0)
    assert omkg.score(cells("a=a"), reference=[], profile="alignment-api")[0]["recall"] == 1


def test_direction():
    reference = cells("a=a b<b c=c")
    backwards = [("http://t#a", "http://s#a"), ("http://t#b", "http://s#b", ">")]
    with pytest.warns(Notice, match="turned round"):
        assert counts(backwards, reference) == (2, 0, 1)
    with pytest.warns(Notice, match="melt does not forgive"):
        assert counts(backwards, reference, profile="melt") == (0, 2, 3)
    mixed = [backwards[0], *cells("b<b c=c")]
    with pytest.warns(Notice, match="some cells are written backwards"):
        assert counts(mixed, reference) == (2, 1, 1)
    assert counts(mixed, reference, profile="largebio") == (3, 0, 0)


@pytest.mark.parametrize(
    ("completeness", "wrong"),
    [
        ("complete", "ax yb zz mm nn kk"),
        ("source-and-target", "ax yb mm nn kk"),
        ("source", "ax mm nn kk"),
        ("target", "yb mm nn kk"),
        ("neither", "mm nn kk"),
    ],
)
def test_melts_levels_of_completeness(completeness, wrong):
    found, reference = cells("a=a a=x y=b z=z m=m n=n k=k"), cells("a=a b=b m%- -%n k%k")
    table = omkg.explain(
        found, reference=reference, profile=Profile(completeness=completeness), verdicts="wrong"
    )
    assert {row["source"][-1] + row["target"][-1] for row in table} == set(wrong.split())


def test_the_threshold_keeps_cells_at_it():
    assert counts(cells("a=a@0.5 b=b@0.49 c=x@0.7"), cells("a=a@0.1 b=b"), threshold=0.5) == (1, 1, 1)


def test_foreign_namespaces_are_shown():
    with pytest.warns(Notice, match="100% of its source IRIs.*<https://s#> where <http://s#>"):
        assert counts([("https://s#a", "http://t#a")], cells("a=a")) == (0, 1, 1)


def test_kinds_recall_plus_and_context_classes(tmp_path):
    prologue = (
        "PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "
    )
    source = """PREFIX : <http://s#> :a a owl:Class ; rdfs:label "Hind-Leg" . :b a owl:Class ; rdfs:label "ear" .
        :p a owl:ObjectProperty . :i a :a .
        :c a owl:Class ; <http://oaei.ontologymatching.org/bio-ml/ann/use_in_alignment> false ."""
    target = (
        'PREFIX : <http://t#> :x rdfs:label "hind leg" . :y rdfs:label "auricle" . :p a owl:ObjectProperty .'
    )
    sides = {
        "source": write(tmp_path / "s", prologue + source),
        "target": write(tmp_path / "t", prologue + target),
    }
    found, reference = cells("a=x b=y c=z i=j u=u"), cells("a=x b=y p=p i=k")
    table = omkg.score(found, reference=reference, by_kind=True, measures="recall+", **sides)
    assert [(row["kind"], row["tp"], row["fp"], row["fn"], row["recall_plus"]) for row in table] == [
        ("all", 2, 3, 2, 0.5),
        ("class", 2, 1, 0, 1.0),
        ("property", 0, 0, 1, None),
        ("instance", 0, 1, 1, 0.0),
    ]
    assert counts(found, reference, profile="bio-ml", input=[], **sides) == (2, 2, 2)
    assert counts(found, reference, profile="conference", **sides) == (2, 2, 1)


def test_what_a_measure_needs_is_named():
    with pytest.raises(omkg.OmkgError, match="recall_plus needs the source and the target ontology"):
        omkg.score([], reference=[], measures="recall_plus")
    with pytest.raises(omkg.OmkgError, match="Did you mean precision"):
        omkg.score([], reference=[], measures="precison")
    with pytest.raises(omkg.FormatError, match="cell 2"):
        omkg.score([("a:a", "b:b"), "ab"], reference=[])


tokens = st.lists(st.tuples(*map(st.sampled_from, ("abc", "==<>?%", "abc"))).map("".join), max_size=7).map(
    " ".join
)


@given(tokens, tokens, st.sampled_from(list(built_in_profiles())))
def test_the_verdicts_explain_the_counts(found, reference, name):
    profile = replace(built_in_profiles()[name], skip_unmet_rules=True)
    verdicts = omkg.explain(cells(found), reference=cells(reference), profile=profile).column("verdict")
    tallied = tuple(map(verdicts.count, ("right", "wrong", "missed")))
    assert tallied == counts(cells(found), cells(reference), profile=profile)
    assert len(verdicts) - verdicts.count("missed") == len(set(found.split()))
