"""Access rights as format 2 states them. Nothing that was withheld becomes public."""

from omkg.graph.access import read_marks, set_blind, stored_guard, tests_of
from omkg.graph.campaigns import campaign_names
from omkg.graph.change import Change
from omkg.graph.terms import Iri
from omkg.model.survey import ANONYMOUS_GROUP

_SMALL_GROUPS = """INSERT { GRAPH ?hidden { ?hidden omkg:belongsTo omkg:Operator } }
WHERE {
    GRAPH ?weights { ?weights a omkg:WeightEstimate ; omkg:expertCount ?experts ; omkg:belongsTo ?owner }
    FILTER (?experts < $least)
    BIND (IF(EXISTS { GRAPH ?owner { ?owner a omkg:Ranking } }, ?owner, ?weights) AS ?hidden)
}"""


def mark_blind(change: Change) -> None:
    """Format 1 marked references, and did not say for whose sake.

    Each campaign that had only marked references is now blind itself. Any other marked one is its track's.
    """
    reader = change.reader
    guards = {test: stored_guard(reader, test) for test in reader.instances("omkg:TestCase")}
    marks = {
        mark.resource: mark
        for mark in read_marks(reader)
        if not mark.blind and mark.resource in guards.values()
    }
    blind: dict[Iri, set[Iri]] = {}
    for campaign in campaign_names(reader).values():
        own = {guards[test] for test in tests_of(reader, campaign) if test in guards}
        if own and own <= marks.keys():
            blind[campaign] = own
    covered = set[Iri]().union(*blind.values())
    for test, guard in guards.items():
        if guard in marks and guard not in covered:
            blind.setdefault(reader.value(test, "dcat:inSeries"), set()).add(guard)
    for resource, withheld in blind.items():
        set_blind(change, resource, withheld)
    for mark in marks.values():
        change.remove(mark.iri)


def withhold_small_groups(change: Change) -> None:
    change.reader.update(_SMALL_GROUPS, least=ANONYMOUS_GROUP)
