"""What systems agree on, and what each alone proposes. No reference is needed."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from omkg.formats.alignment.memory import AlignmentLike, File
from omkg.measures.families import consensus as voting
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError, unknown
from omkg.model.notices import notify
from omkg.model.table import Table
from omkg.workflows.alignments.convert import convert
from omkg.workflows.alignments.subjects import campaign_in, case_column, peers_of, tasks_of

if TYPE_CHECKING:
    from omkg.store.store import StoreLike


def consensus(
    *subjects: AlignmentLike,
    votes: int = voting.LEAST_VOTES,
    families: Mapping[str, Sequence[str]] | None = None,
    write: File | None = None,
    into: str | None = None,
    store: "StoreLike" = None,
    **files: Any,
) -> Table:
    """The pairs that at least `votes` families of systems propose, in some alignments or in a campaign.

    `write` saves them as an alignment. `into` names a new campaign: the same runs, with the consensus
    as their reference.
    """
    tasks = list(tasks_of(subjects, store, **files))
    family_of = voting.families(sorted({system for task in tasks for system in peers_of(task)}), families)
    _check_voters(family_of, votes)
    if write and len(tasks) > 1:
        raise OmkgError(
            f"one file cannot hold the consensus of {len(tasks)} test cases; store it with --into"
        )
    if into and not tasks[0].name:
        raise OmkgError("only a campaign's consensus can become a reference here; for files, use --write")
    rows, references = [], {}
    for task in tasks:
        found = task.shared(voting.pairs_by_system)
        tally = voting.votes(found, family_of)
        references[task.name] = agreed = voting.consensus(tally, votes)
        rows += [
            case_column(task)
            | {"source": source, "target": target, "votes": tally[source, target], "confidence": confidence}
            | {"systems": ", ".join(system for system, its in found.items() if (source, target) in its)}
            for source, target, _, confidence in agreed
        ]
    if write:
        convert(references[tasks[0].name], write)
    if into:
        _store(campaign_in(subjects) or "", into, references, votes, store)
    return Table.of(rows, (*case_column(tasks[0]), "source", "target", "votes", "confidence", "systems"))


def _check_voters(family_of: Mapping[str, str], votes: int) -> None:
    members = defaultdict(list)
    for system, family in family_of.items():
        members[family].append(system)
    if shared := [", ".join(systems) for systems in members.values() if len(systems) > 1]:
        notify(f"each of these families has one vote: {'; '.join(shared)}")
    if len(members) < votes:
        raise OmkgError(f"{votes} votes need as many families of systems, but there are {len(members)}")


def _store(
    campaign: str, into: str, references: Mapping[str, Alignment], votes: int, store: "StoreLike"
) -> None:
    from omkg.graph.access import private_graphs
    from omkg.graph.alignments.cells import alignment_iri
    from omkg.graph.campaigns import find_campaign, read_campaign
    from omkg.graph.campaigns.runs import read_runs
    from omkg.graph.tracks.cases import stored_case
    from omkg.model.track import OK, Document, Submission, Track
    from omkg.scoring.batches import score_all
    from omkg.store.store import Store
    from omkg.workflows.campaigns.recording import jobs, plan_evaluation
    from omkg.workflows.campaigns.storing import commit

    home = Store.at(store)
    reader = home.read()
    if find_campaign(reader, into):
        raise OmkgError(f"there is already a campaign {into}; choose another name, or `omkg remove` it first")
    stored = read_campaign(reader, campaign)
    runs, hidden = read_runs(reader, stored), private_graphs(reader)
    with tempfile.TemporaryDirectory(prefix="omkg-") as folder:
        cases = []
        for number, (name, test) in enumerate(stored.tests.items()):
            convert(references[name], path := Path(folder, f"{number}.rdf"))
            cases.append(
                replace(
                    stored_case(reader, home.file_store, test), reference=Document(path, f"{name}/consensus")
                )
            )
        track = Track(f"{reader.value(stored.track, 'rdfs:label')}-consensus", tuple(cases))
        about = f"The runs of {campaign}, against the pairs that {votes} or more system families propose."
        evaluation = plan_evaluation(reader, into, track, stored.profile, (), stored.year, about)
        submissions = [
            Submission(
                *run.key[:2],
                home.file_store.get(run.sha256, run.system_name) if run.sha256 else None,
                run.status,
                run.repeat,
            )
            for run in runs
            if run.sha256 or run.status != OK
        ]
        scored = score_all(jobs(reader, home.file_store, evaluation, submissions))
        del reader
        # The consensus is made of the runs' cells, so it is no more public than they are.
        blind = any(alignment_iri(run.iri) in hidden for run in runs)
        commit(home, evaluation, scored, blind=blind, private=any(run.iri in hidden for run in runs))
    notify(f"stored the campaign {into}; `omkg view` shows its scores")


def agreement(*subjects: AlignmentLike, store: "StoreLike" = None, **files: Any) -> Table:
    """For each two systems, the pairs that they share and the Jaccard index, over all test cases together."""
    sizes: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    for task in tasks_of(subjects, store, **files):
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
    *subjects: AlignmentLike, system: str | None = None, store: "StoreLike" = None, **files: Any
) -> Table:
    """The pairs that one system alone proposes."""
    rows, systems, columns = [], set[str](), ["system", "source", "target"]
    for task in tasks_of(subjects, store, **files):
        found = task.shared(voting.pairs_by_system)
        systems.update(found)
        columns = ["system", *case_column(task), "source", "target"]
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
    return Table.of(sorted(rows, key=lambda row: row["system"]), columns)


def _check_several(systems: Collection[str]) -> None:
    if len(systems) < 2:
        raise OmkgError("comparing systems needs the alignments of at least two")
