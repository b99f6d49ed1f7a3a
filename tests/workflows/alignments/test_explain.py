"""Kinds of error and scores by relation, on made-up data that is worked out by hand."""

import csv
import json
import shutil
from collections import Counter, defaultdict

import pytest
from lxml import html
from support import ROOT, write

import omkg

# Each is a child and its parent. Both ontologies have this hierarchy, and the other names below Thing.
TREE = "dog<mammal cat<mammal mammal<animal oak<tree tree<plant car<vehicle bus<vehicle rose<flower"
LONE = "rock sand sun moon star fish"
REFERENCE = "dog=dog plant=plant car=car rock=rock sun=sun fish<fish flower=flower star=star"
FOUND = "dog=animal oak=plant car=bus rock=sand moon=moon fish=fish flower=flower rose=flower"
BY_HAND = [
    ("wrong", "car=bus", "sibling", "car=car"),
    ("wrong", "dog=animal", "too_general", "dog=dog"),
    ("wrong", "fish=fish", "wrong_relation", "fish<fish"),
    ("wrong", "moon=moon", "no_match", None),
    ("wrong", "oak=plant", "too_specific", "plant=plant"),
    ("wrong", "rock=sand", "other_partner", "rock=rock"),
    ("wrong", "rose=flower", "too_specific", "flower=flower"),
    ("missed", "car=car", "sibling", "car=bus"),
    ("missed", "dog=dog", "too_general", "dog=animal"),
    ("missed", "fish<fish", "wrong_relation", "fish=fish"),
    ("missed", "plant=plant", "too_specific", "oak=plant"),
    ("missed", "rock=rock", "other_partner", "rock=sand"),
    ("missed", "star=star", "no_match", None),
    ("missed", "sun=sun", "no_match", None),
]
ANY_KIND = "ASK { ?x omkg:errorsOf|omkg:sibling ?y }"
MARKUP = "<b>animal</b>"


def cells(text):
    parts = (name.partition("<" if "<" in name else "=") for name in text.split())
    return [(f"http://s#{a}", f"http://t#{b}", relation) for a, relation, b in parts]


def tsv(path, text):
    return write(path, "source\ttarget\trelation\n" + "".join("\t".join(cell) + "\n" for cell in cells(text)))


def brief(table):
    def cell(row, prefix=""):
        source, relation, target = (row[prefix + name] for name in ("source", "relation", "target"))
        return source and source[9:] + relation + target[9:]

    return [(row["verdict"], cell(row), row["error"], cell(row, "counterpart_")) for row in table]


def values(table):
    return [tuple(row.values()) for row in table]


def lay_out(folder):
    files = {"reference": tsv(folder / "track/one/reference.tsv", REFERENCE)}
    for side in ("source", "target"):
        text = "".join(f":{a} rdfs:subClassOf :{b} . " for a, b in (edge.split("<") for edge in TREE.split()))
        text += "".join(
            f":{name} rdfs:subClassOf <http://www.w3.org/2002/07/owl#Thing> . " for name in LONE.split()
        )
        prefixes = f"PREFIX : <http://{side[0]}#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "
        files[side] = write(
            folder / f"track/one/{side}.ttl", f'{prefixes}{text} :animal rdfs:label "{MARKUP}" .'
        )
    return tsv(folder / "results/one/Ann.tsv", FOUND), files


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    """Bee misses cells that Ann misses too, for other reasons."""
    folder = tmp_path_factory.mktemp("errors")
    lay_out(folder)
    tsv(folder / "results/one/Bee.tsv", "dog=cat")
    omkg.evaluate(folder / "track", folder / "results", "c", store=folder / "store")
    return folder


@pytest.fixture
def stored(evaluated, tmp_path):
    return shutil.copytree(evaluated, tmp_path, dirs_exist_ok=True)


def test_each_kind_from_either_side(tmp_path):
    found, files = lay_out(tmp_path)
    table = omkg.explain(found, **files, show="errors")
    assert brief(table) == BY_HAND
    plain = ("verdict", "source", "relation", "target", "confidence", "source_label", "target_label")
    assert omkg.explain(found, **files).columns == plain
    general = omkg.explain(found, **files, errors="too_general")
    assert general["counterpart_target_label"] == [None, MARKUP]
    assert values(omkg.explain(found, **files, show="kinds")) == [
        ("wrong", 7, 1, 1, 2, 1, 0, 1, 1),
        ("missed", 7, 1, 1, 1, 1, 0, 1, 2),
    ]


def test_no_kind_is_guessed_without_its_hierarchy(tmp_path):
    found, files = lay_out(tmp_path)
    plain = ("wrong_relation", "no_match")
    assert brief(omkg.explain(found, reference=files["reference"], show="errors")) == [
        (verdict, cell, kind if kind in plain else "undetermined", other)
        for verdict, cell, kind, other in BY_HAND
    ]
    wrong, _ = omkg.explain(found, reference=files["reference"], target=files["target"], show="kinds")
    assert (wrong["undetermined"], wrong["too_specific"]) == (2, None)
    assert (wrong["too_general"], wrong["too_general_bound"]) == (1, "lower")


def test_of_two_counterparts_the_missed_one_is_shown():
    table = omkg.explain(cells("a=a a=b"), reference=cells("a=a b=b"), verdicts="wrong", show="errors")
    assert brief(table) == [("wrong", "a=b", "undetermined", "b=b")]


def test_a_dropped_cell_shows_a_wrong_relation_but_makes_no_partner():
    rules = omkg.Profile(keep_relation=("=",))
    table = omkg.explain(cells("a=a b=c"), reference=cells("a<a b<b"), profile=rules, show="errors")
    assert brief(table) == [("wrong", "a=a", "wrong_relation", "a<a"), ("wrong", "b=c", "no_match", None)]


def test_scores_by_relation_and_their_confusion():
    found, reference = cells("a=a b=b c=c c<c d=x"), cells("a=a b<b c=c e<e f=f")
    assert values(omkg.explain(found, reference=reference, show="relations")) == [
        ("=", 4, 2, 2, 1, 0.5, 2 / 3, 4 / 7),
        ("<", 1, 0, 1, 2, 0, 0, 0),
    ]
    matrix = omkg.explain(found, reference=reference, show="confusion")
    assert matrix.columns == ("expected", "found =", "found <", "not found")
    assert values(matrix) == [("=", 2, 0, 1), ("<", 1, 0, 1), ("none", 1, 1, None)]
    assert omkg.explain(cells("a=a"), reference=cells("a<a"), show="relations")["precision"] == [0, None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"errors": "siblings"}, "Did you mean sibling"),
        ({"show": "kinds", "verdicts": "wrong"}, "counts them all"),
        ({"show": "errors", "reference": None}, "needs cells and a reference"),
        (
            {"show": "confusion", "profile": omkg.Profile(compare_relations=False)},
            "does not compare relations",
        ),
    ],
)
def test_what_cannot_be_answered_is_refused(options, message):
    with pytest.raises(omkg.OmkgError, match=message):
        omkg.explain(cells("a=a"), **{"reference": cells("a=a"), **options})


def test_the_wrong_predicates_of_a_real_mapping_set(oaei):
    files = [oaei / "recent/sssom" / name for name in ("mp_hp_mgi_lex.tsv", "mp_hp_mgi_all.sssom.tsv")]
    ours, theirs = defaultdict(set), defaultdict(set)
    for path, predicates in zip(files, (ours, theirs), strict=True):
        lines = (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
        for row in csv.DictReader(lines, delimiter="\t"):
            predicates[row["subject_id"][-7:], row["object_id"][-7:]].add(row["predicate_id"])
    both = ours.keys() & theirs.keys()
    table = omkg.explain(files[0], reference=files[1], errors="wrong_relation")
    missed = [(row["source"][-7:], row["target"][-7:]) for row in table if row["verdict"] == "missed"]
    assert len(missed) == 98 and set(missed) == {pair for pair in both if theirs[pair] - ours[pair]}
    assert len(table) - 98 == sum(len(ours[pair] - theirs[pair]) for pair in both)
    # For four of the 98, the reference has two predicates and the system one of them.
    matrix = omkg.explain(files[0], reference=files[1], show="confusion")[:-1]
    confused = sum(row[f"found {o['expected']}"] for row in matrix for o in matrix if o is not row)
    assert confused == sum(ours[pair].isdisjoint(theirs[pair]) for pair in both) == 94


def test_files_the_store_and_the_named_queries_agree(stored, omkg_cli):
    found, files = lay_out(stored)
    flags = [part for role, path in files.items() for part in (f"--{role}", path)]
    for show in ("errors", "kinds", "relations", "confusion"):
        on_files, in_store = (
            json.loads(omkg_cli("explain", *subject, "--show", show, "--format", "json").stdout)
            for subject in ((found, *flags), ("c", "--system", "Ann"))
        )
        assert [{key: row[key] for key in on_files[0]} for row in in_store] == on_files
    assert brief(omkg.query("errors", {"system": "Ann"})) == BY_HAND
    counted = {
        (row["verdict"], row["error"]): row["cells"] for row in omkg.query("error-kinds", {"system": "Ann"})
    }
    assert counted == Counter((verdict, kind) for verdict, _, kind, _ in BY_HAND)
    assert brief(omkg.explain_run("c", "Bee", errors="sibling"))[1] == (
        "missed",
        "dog=dog",
        "sibling",
        "dog=cat",
    )
    by_test = omkg.explain_run("c", show="kinds", by="test")
    assert (by_test["test"], by_test["sibling"]) == (["one", "one"], [2, 2])


def test_kinds_follow_a_replaced_file_and_a_mended_reference(stored):
    tsv(stored / "results/one/Bee.tsv", "dog=mammal")
    omkg.evaluate(stored / "track", stored / "results", "c")
    assert brief(omkg.explain_run("c", "Bee", verdicts="wrong", show="errors")) == [
        ("wrong", "dog=mammal", "too_general", "dog=dog")
    ]
    tsv(stored / "track/one/reference.tsv", "dog=animal")
    (stored / "results/one/Bee.tsv").unlink()
    omkg.evaluate(stored / "track", stored / "results", "c")
    assert brief(omkg.explain_run("c", "Bee", show="errors")) == [
        ("wrong", "dog=mammal", "too_specific", "dog=animal"),
        ("missed", "dog=animal", "too_specific", "dog=mammal"),
    ]


def test_the_run_page_shows_the_kinds_until_the_cells_are_withheld(stored):
    client, page = omkg.create_app(workers=1).test_client(), "/campaign/c/run/Ann/one/1?verdict=missed&q=dog"
    (row,) = html.fromstring(client.get(page, headers={"Accept": "text/html"}).text).xpath(
        "//table[@class='cells']/tbody/tr"
    )
    assert (row[4].text, row[7].findtext("span")) == ("too general", MARKUP)
    assert omkg.Store.at().read_public().ask(ANY_KIND)
    omkg.set_access("c", "blind")
    assert not omkg.Store.at().read_public().ask(ANY_KIND)
    assert brief(omkg.explain_run("c", "Ann", show="errors")) == BY_HAND


def test_a_run_without_kinds_gets_them_from_its_cells_and_the_kept_ontologies(stored):
    with omkg.Store.at().write() as change:
        change.remove(change.base + "campaign/c/run/Ann/one/1/alignment/errors")
        assert change.removed
    assert brief(omkg.explain_run("c", "Ann", show="errors")) == BY_HAND


def test_a_store_of_format_1_gets_its_kinds(tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "store" / "format-1.zip", tmp_path / "store")
    assert brief(omkg.explain_run("old-2026", "Ann", "one", show="errors")) == [
        ("wrong", "b=x", "undetermined", "b=b"),
        ("missed", "b=b", "undetermined", "b=x"),
    ]
