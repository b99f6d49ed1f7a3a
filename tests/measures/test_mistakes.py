"""The kinds of error against a plain search over all pairs of cells, which shares no code with omkg's."""

import random
from collections import Counter, defaultdict

import pytest
from lxml import etree

import omkg
from omkg.measures import kinship
from omkg.measures.comparison import judge
from omkg.measures.mistakes import sort_errors
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.ontology import Ontology
from omkg.model.profile import Profile
from omkg.reasoning import hierarchy

ORDER = [
    "wrong_relation",
    "too_general",
    "too_specific",
    "sibling",
    "undetermined",
    "other_partner",
    "no_match",
]
THING = "http://www.w3.org/2002/07/owl#Thing"


def ancestors(entity, parents):
    found, pending = set(), [entity]
    while pending:
        new = set(parents.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found


def kind_of(found, expected, sides):
    """`sides` give the parents of each entity of the two ontologies."""
    differing = [side for side in (0, 1) if found[side] != expected[side]]
    if len(differing) != 1:
        return "no_match" if differing else "wrong_relation"
    ours, theirs, parents = (each[differing[0]] for each in (found, expected, sides))
    if ours not in parents or theirs not in parents:
        return "undetermined"
    above, below = ours in ancestors(theirs, parents), theirs in ancestors(ours, parents)
    if above != below:
        return "too_general" if above else "too_specific"
    return "sibling" if set(parents[ours]) & set(parents[theirs]) - {THING} else "other_partner"


def searched(found, expected, sides):
    """For each error, the kind that each cell of the other alignment would make it."""

    def near(cell, cells):
        return (other for other in cells if other[0] == cell[0] or other[1] == cell[1])

    fits = {cell: {o: kind_of(cell, o, sides) for o in near(cell, expected)} for cell in found - expected}
    return fits | {cell: {o: kind_of(o, cell, sides) for o in near(cell, found)} for cell in expected - found}


def assert_agree(mistakes, fits):
    assert mistakes.keys() == fits.keys()
    for cell, (kind, counterpart) in mistakes.items():
        assert kind == min(fits[cell].values(), key=ORDER.index, default="no_match"), cell
        assert fits[cell].get(counterpart, "no_match") == kind, cell


@pytest.mark.parametrize("block", [3, 8192])
def test_random_hierarchies_with_cycles_and_strangers(block, monkeypatch):
    for module in (hierarchy, kinship):
        monkeypatch.setattr(module, "BLOCK", block)
    chance, seen = random.Random(block), Counter()
    for _ in range(100):
        names = [[f"{side}:{number}" for number in range(9)] for side in "st"]
        sides = [
            {
                name: chance.sample([*own[: at + 2], THING], chance.randint(0, 2))
                for at, name in enumerate(own[:7])
            }
            | {own[7]: []}
            for own in names
        ]
        source, target = (
            Ontology("made up", kinds=dict.fromkeys(side, "class"), parents=side) for side in sides
        )
        found, expected = (
            {(*map(chance.choice, names), chance.choice("==<")) for _ in range(chance.choice([4, 9, 30]))}
            for _ in range(2)
        )
        rules = Profile(direction_rule="as-written")
        task = MatchingTask(rules, Alignment.of(sorted(expected)), lambda s=source: s, lambda t=target: t)
        mistakes = sort_errors(judge(Alignment.of(sorted(found)), task).verdicts(), task)
        assert_agree(mistakes, searched(found, expected, sides))
        seen.update(kind for kind, _ in mistakes.values())
    assert min(seen[kind] for kind in ORDER) > 50


def stated_parents(path):
    rdf, rdfs = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}", "{http://www.w3.org/2000/01/rdf-schema#}"
    parents = defaultdict(list)
    for element in etree.parse(path).getroot().iterfind("{*}Class"):
        links = (link.get(rdf + "resource") for link in element.iterfind(rdfs + "subClassOf"))
        parents[element.get(rdf + "about")] += filter(None, links)
    return dict(parents)


def cells_in(path):
    return {
        (
            *(next(iter(cell.find(f"{{*}}entity{n}").values())) for n in "12"),
            cell.findtext("{*}relation").strip(),
        )
        for cell in etree.parse(path).iter("{*}Cell")
    }


def test_anatomy(oaei):
    files = {
        role: oaei / f"tracks/anatomy/mouse-human/{role}.rdf" for role in ("reference", "source", "target")
    }
    lily = oaei / "results/anatomy-2018/Lily.rdf"
    mistakes = {
        (row["source"], row["target"], row["relation"]): (
            row["error"],
            (row["counterpart_source"], row["counterpart_target"], row["counterpart_relation"]),
        )
        for row in omkg.explain(lily, **files, show="errors")
    }
    sides = [stated_parents(files[role]) for role in ("source", "target")]
    assert_agree(mistakes, searched(cells_in(lily), cells_in(files["reference"]), sides))
    assert {kind for kind, _ in mistakes.values()} == set(ORDER) - {"wrong_relation", "undetermined"}
