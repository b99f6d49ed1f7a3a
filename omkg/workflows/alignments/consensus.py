"""What systems agree on, and what each alone proposes. No reference is needed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations
from typing import Any

from omkg.formats.alignment.memory import AlignmentLike, File
from omkg.measures.families import consensus as voting
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.model.names import Names, names
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.scoring.preparing import stated_rules
from omkg.workflows.alignments.convert import convert
from omkg.workflows.alignments.subjects import campaign_in, case_column, peers_of, tasks_of


def consensus(
    *subjects: AlignmentLike,
    votes: int = voting.LEAST_VOTES,
    families: Mapping[str, Names] | None = None,
    write: File | None = None,
    into: str | None = None,
    reference: AlignmentLike | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile | None = None,
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    store: StoreLike = None,
) -> Table:
    """The pairs that at least `votes` families of systems propose, in some alignments or in a campaign.

    `write` saves them as an alignment. `into` names a new campaign: the same runs, with the consensus
    as their reference.

    >>> omkg.consensus([("a", "x"), ("b", "y")], [("a", "x"), ("b", "z")])["source"]
    ['a']
    """
    scoring = stated_rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules)
    tasks = list(tasks_of(subjects, store, reference, source, target, scoring))
    stated = {family: names(members) for family, members in (families or {}).items()}
    family_of = voting.families(sorted({system for task in tasks for system in peers_of(task)}), stated)
    _check_voters(family_of, votes)
    if write and len(tasks) > 1:
        raise OmkgError(
            f"one file cannot hold the consensus of {len(tasks)} test cases; store it with `into=`"
        )
    if into and not tasks[0].name:
        raise OmkgError("only a campaign's consensus can become a reference here; for files, use `write=`")
    rows, references = [], {}
    for task in tasks:
        tally = voting.votes(task.shared(voting.pairs_by_system), family_of)
        references[task.name] = agreed = voting.consensus(tally, votes)
        rows += _agreed_rows(task, agreed, tally)
    if write:
        convert(references[tasks[0].name], write)
    if into:
        from omkg.workflows.campaigns.consensus import store_consensus

        store_consensus(campaign_in(subjects) or "", into, references, votes, store)
    return Table.of(rows, (*case_column(tasks[0]), "source", "target", "votes", "confidence", "systems"))


def _agreed_rows(
    task: MatchingTask, agreed: Alignment, tally: Mapping[voting.Pair, int]
) -> list[dict[str, Any]]:
    found = task.shared(voting.pairs_by_system)
    return [
        case_column(task)
        | {"source": source, "target": target, "votes": tally[source, target], "confidence": confidence}
        | {"systems": ", ".join(system for system, its in found.items() if (source, target) in its)}
        for source, target, _, confidence in agreed
    ]


def _check_voters(family_of: Mapping[str, str], votes: int) -> None:
    members = defaultdict(list)
    for system, family in family_of.items():
        members[family].append(system)
    if shared := [", ".join(systems) for systems in members.values() if len(systems) > 1]:
        notify(f"each of these families has one vote: {'; '.join(shared)}")
    if len(members) < votes:
        raise OmkgError(f"{votes} votes need as many families of systems, but there are {len(members)}")


def agreement(
    *subjects: AlignmentLike,
    reference: AlignmentLike | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile | None = None,
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    store: StoreLike = None,
) -> Table:
    """For each two systems, the pairs that they share and the Jaccard index, over all test cases together.

    >>> omkg.agreement([("a", "x"), ("b", "y")], [("a", "x")])["agreement"]
    [0.5]
    """
    scoring = stated_rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules)
    sizes: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    for task in tasks_of(subjects, store, reference, source, target, scoring):
        found = task.shared(voting.pairs_by_system)
        sizes.update({system: len(its) for system, its in found.items()})
        for first, second in combinations(sorted(found), 2):
            shared[first, second] += len(found[first] & found[second])
    _check_several(sizes)
    rows = []
    for first, second in combinations(sorted(sizes), 2):
        both = shared[first, second]
        counts = {"shared": both, "only_system": sizes[first] - both, "only_other": sizes[second] - both}
        rows.append(
            {"system": first, "other": second, **counts, "agreement": both / (sum(counts.values()) or 1)}
        )
    return Table.of(rows, keys=("system", "other"))


def unique_cells(
    *subjects: AlignmentLike,
    system: str | None = None,
    reference: AlignmentLike | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile | None = None,
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    store: StoreLike = None,
) -> Table:
    """The pairs that one system alone proposes.

    >>> omkg.unique_cells([("a", "x"), ("b", "y")], [("a", "x")])["source"]
    ['b']
    """
    scoring = stated_rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules)
    rows, systems, titles = [], set[str](), ["system", "source", "target"]
    for task in tasks_of(subjects, store, reference, source, target, scoring):
        found = task.shared(voting.pairs_by_system)
        systems.update(found)
        titles = ["system", *case_column(task), "source", "target"]
        tally = Counter(pair for its in found.values() for pair in its)
        rows += [
            {"system": name, **case_column(task), "source": pair[0], "target": pair[1]}
            for name, its in found.items()
            for pair in sorted(its)
            if tally[pair] == 1 and system in (None, name)
        ]
    _check_several(systems)
    if system is not None and system not in systems:
        raise unknown("system", system, systems)
    return Table.of(sorted(rows, key=lambda row: row["system"]), titles)


def _check_several(systems: Collection[str]) -> None:
    if len(systems) < 2:
        raise OmkgError("comparing systems needs the alignments of at least two")
