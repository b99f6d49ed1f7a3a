"""Access rights: the marks on what is withheld, and the graphs that all of them together hide."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from pyoxigraph import NamedNode

from omkg.graph.alignments.cells import reference_iri
from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, known, node
from omkg.model.digests import text_digest
from omkg.model.namespaces import OMKG

# Each kind of resource that is public only while something public rests on it, with the properties that do so.
_SUPPORTING = {
    "omkg:System": ("omkg:belongsTo",),
    "omkg:Tool": ("omkg:belongsTo",),
    "omkg:TestCase": ("omkg:testCase", "omkg:test"),
    "omkg:Track": ("omkg:track",),
    "omkg:Workflow": ("omkg:workflow", "omkg:subworkflow"),
}
_MARKS = """SELECT ?mark ?resource ?level {
    GRAPH ?mark { ?resource dcterms:accessRights ?level } FILTER (?level IN (omkg:Private, omkg:Blind))
} ORDER BY ?resource ?level"""
_LINKS = "SELECT ?resource ?source { ?resource omkg:withheldWith ?source }"
_OWN_MEASURES = "SELECT ?graph ?property { GRAPH ?graph { ?property omkg:direction ?direction } }"
_RUNS = "SELECT ?run { ?run omkg:belongsTo $campaign ; a omkg:Run }"
_TESTS = "SELECT ?test { $owner omkg:testCase|^dcat:inSeries ?test }"


@dataclass(frozen=True)
class Mark:
    """That one resource is private, or that it is blind.

    It outlives the resource, so that removing and evaluating again cannot publish by accident.
    """

    iri: Iri
    resource: Iri
    blind: bool
    # All that belongs to one of these is withheld.
    withheld: frozenset[Iri]


def content(sha256: str) -> Iri:
    """A file by its content. Withholding a reference in this way covers every copy of it."""
    return Iri(f"urn:sha256:{sha256}")


def guard_of(test: Iri, reference_sha256: str | None) -> Iri:
    """What a case's reference, and every run's cells on it, belong to."""
    return content(reference_sha256) if reference_sha256 else reference_iri(test)


def stored_guard(reader: Reader, test: Iri) -> Iri:
    return guard_of(test, reader.value(test / "reference" / "checksum", "spdx:checksumValue"))


def tests_of(reader: Reader, owner: Iri) -> list[Iri]:
    """The test cases of a campaign or a track."""
    return reader.select(_TESTS, owner=owner)["test"]


def read_marks(reader: Reader) -> list[Mark]:
    marks = []
    for row in reader.select(_MARKS):
        blind = row["level"] == known("omkg:Blind")
        withheld = reader.values(row["mark"], "omkg:withholds") if blind else [row["resource"]]
        marks.append(Mark(row["mark"], row["resource"], blind, frozenset(withheld)))
    return marks


def is_marked(reader: Reader, resource: Iri, level: str = "omkg:Private") -> bool:
    return known(level) in reader.values(resource, "dcterms:accessRights")


def set_private(change: Change, resource: Iri) -> None:
    if not is_marked(change.reader, resource):
        _put_mark(change, change.base / "access" / text_digest(resource, 16), resource, "omkg:Private", ())


def set_blind(change: Change, resource: Iri, guards: Iterable[Iri] = ()) -> None:
    """Withhold the references and cells of a campaign or a track: these, and any that it has or gets."""
    own = next((mark for mark in read_marks(change.reader) if mark.blind and mark.resource == resource), None)
    withheld = frozenset([*guards, *(own.withheld if own else ())])
    if own is None or withheld != own.withheld:
        iri = own.iri if own else change.base / "access" / text_digest(f"blind {resource}", 16)
        _put_mark(change, iri, resource, "omkg:Blind", withheld)


def _put_mark(change: Change, iri: Iri, resource: Iri, level: str, withheld: Collection[Iri]) -> None:
    mark = node(iri, "omkg:Restriction", {"omkg:withholds": sorted(withheld)})
    change.put(iri, [OPERATOR], mark + node(resource, None, {"dcterms:accessRights": known(level)}))


def withhold_with(change: Change, owner: Iri, sources: Mapping[Iri, Iterable[Iri]]) -> None:
    """Withhold each resource while any of its sources is. Unlike belonging, this removes nothing with them."""
    iri = change.base / "access" / text_digest(f"sources {owner}", 16)
    if not change.has(iri):
        said = [
            node(resource, None, {"omkg:withheldWith": sorted(set(its))}) for resource, its in sources.items()
        ]
        change.put(iri, [owner, OPERATOR], said)


def extend_blindness(change: Change, new_graphs: Collection[str]) -> Change:
    """Let each blind mark cover its resource's present cases, and each new version of a case that it covers."""
    reader = change.reader
    marks = [mark for mark in read_marks(reader) if mark.blind]
    new_tests = [test for test in reader.instances("omkg:TestCase") if test in new_graphs] if marks else []
    for mark in marks:
        tests = [
            *tests_of(reader, mark.resource),
            *(test for test in new_tests if unversioned(test) in mark.withheld),
        ]
        set_blind(
            change,
            mark.resource,
            (iri for test in tests for iri in (stored_guard(reader, test), unversioned(test))),
        )
    return change


def unversioned(test: Iri) -> Iri:
    """What stands for a test case in all its versions."""
    return Iri(test.rpartition("/")[0])


def may_withdraw(
    base: Iri, before: Mapping[str, str], after: Mapping[str, str], is_public: Callable[[str], bool]
) -> bool:
    """Whether a commit, given by each graph's revision, removed a public graph or wrote a mark."""
    written = after.items() - before.items()
    return any(map(is_public, before.keys() - after.keys())) or any(
        graph.startswith(base / "access" + "/") for graph, _ in written
    )


def withheld_by(reader: Reader, resources: Iterable[Iri]) -> set[Iri]:
    """The resources, all that belongs to them, and all that is withheld with any of these."""
    hidden, links = reader.dependents(resources), reader.select(_LINKS)
    while following := {row["resource"] for row in links if row["source"] in hidden} - hidden:
        hidden |= reader.dependents(following)
    return hidden


def private_graphs(reader: Reader) -> set[Iri]:
    """All that stays in this store: what is withheld, what is there only to support it, and the totals.

    Totals are worked out anew wherever the results go, since some of those may stay behind.
    """
    withheld = (resource for mark in read_marks(reader) for resource in mark.withheld)
    challenges = unreleased_challenges(reader)
    runs = (run for campaign in challenges for run in reader.select(_RUNS, campaign=campaign)["run"])
    totals = set(reader.instances("omkg:Total"))
    # A total that is on show keeps its system public.
    on_show = {total for campaign in challenges for total in totals_on_show(reader, campaign)}
    hidden = withheld_by(reader, [OPERATOR, *withheld, *runs]) | (totals - on_show)
    # Otherwise a private campaign would publish its test data and say who took part, also once it is removed.
    while unneeded := _unneeded(reader, hidden):
        hidden |= reader.dependents(unneeded)
    return hidden | totals


def unreleased_challenges(reader: Reader) -> list[Iri]:
    """The campaigns whose runs are all withheld: scores on single cases would give a reference away sooner."""
    campaigns = (reader.value(iri, "omkg:belongsTo") for iri in reader.instances("omkg:Challenge"))
    return [campaign for campaign in campaigns if campaign and is_marked(reader, campaign, "omkg:Blind")]


def totals_on_show(reader: Reader, campaign: Iri) -> list[Iri]:
    """Those of a challenge, unless it hides them until it is closed."""
    rules = reader.value(campaign, "omkg:challenge")
    is_hidden = reader.value(rules, "omkg:hidesLeaderboard") and not reader.value(rules, "omkg:closedAt")
    return [] if is_hidden else reader.subjects("omkg:totalOf", campaign)


def _unneeded(reader: Reader, hidden: set[Iri]) -> set[Iri]:
    factors = set(reader.instances("omkg:Factor"))

    def is_used(link: str, value: NamedNode | None, *ignored: Iri) -> bool:
        users = (quad.graph_name for quad in reader.database.quads_for_pattern(None, NamedNode(link), value))
        return any(
            isinstance(user, NamedNode)
            and user.value not in hidden
            and user.value not in ignored
            and user.value not in factors
            for user in users
        )

    # A tool's registration needs it, and a mere alias or factor does not.
    supporting = {
        iri
        for kind, links in _SUPPORTING.items()
        for iri in reader.instances(kind)
        if iri not in hidden
        and reader.has(iri)
        and not any(is_used(known(link), NamedNode(iri), iri / "aliases") for link in links)
    }
    own = (
        row
        for row in reader.select(_OWN_MEASURES)
        if row["graph"].startswith(reader.base) and row["graph"] not in hidden
    )
    return supporting | {
        row["graph"]
        for row in own
        if not row["property"].startswith(OMKG) and not is_used(row["property"], None)
    }
