"""Systems set against each other, for test cases that have no reference."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set

from omkg.measures.comparison import Comparison, judge
from omkg.measures.families.compliance import count
from omkg.measures.families.shares import classical, confusion
from omkg.measures.family import Family
from omkg.measures.task import MatchingTask
from omkg.model.alignment import EQUIVALENT, INCOMPATIBLE, NO_MATCH, UNKNOWN, Alignment
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure, Scores
from omkg.model.names import tool_and_version

Pair = tuple[str, str]
LEAST_VOTES = 2
# Where a variant's name leaves the family's: LogMap|Bio, AML|-2, XMap|2. Not Sim|ple, nor run1|0.
_VARIANT = re.compile(r"(?<=[^\W\d_])(?=\d)|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?=[\W_])")


def families(systems: Iterable[str], stated: Mapping[str, Sequence[str]] | None = None) -> dict[str, str]:
    """Each system's family: the stated one, or else the shortest system name that its own name extends."""
    tools = {system: tool_and_version(system)[0].partition("@")[0] for system in systems}
    names = {tool.casefold(): tool for tool in sorted(tools.values(), reverse=True)}
    found = {}
    for system, tool in tools.items():
        stems = (*(tool[: cut.start()] for cut in _VARIANT.finditer(tool)), tool)
        found[system] = next(names[stem] for stem in map(str.casefold, stems) if stem in names)
    for family, members in (stated or {}).items():
        for member in members:
            if member not in found:
                raise unknown("system", member, found)
            found[member] = family
    return found


def pairs(comparison: Comparison) -> frozenset[Pair]:
    """The entities that an alignment links, whatever the relation. An IRI with itself is no finding."""
    return frozenset(
        (source, target)
        for source, target, relation in comparison.proposed
        if source != target and relation not in (INCOMPATIBLE, UNKNOWN) and NO_MATCH not in (source, target)
    )


def pairs_by_system(task: MatchingTask) -> dict[str, frozenset[Pair]]:
    """With no reference or ontology to go by, the largest alignment sets the direction."""
    assert task.load_peers
    found = {system: pairs(judge(alignment, task)) for system, alignment in task.load_peers().items()}
    leader = max(found.values(), key=len, default=frozenset())
    return {system: facing(its, leader) for system, its in found.items()}


def facing(found: frozenset[Pair], leader: Set[Pair]) -> frozenset[Pair]:
    turned = frozenset((target, source) for source, target in found)
    return turned if len(turned & leader) > 2 * len(found & leader) else found


def votes(found: Mapping[str, Set[Pair]], family_of: Mapping[str, str]) -> Counter[Pair]:
    ballots: dict[str, set[Pair]] = defaultdict(set)
    for system, its in found.items():
        ballots[family_of[system]] |= its
    return Counter(pair for ballot in ballots.values() for pair in ballot)


def consensus(tally: Mapping[Pair, int], least: int = LEAST_VOTES) -> Alignment:
    """Confidence runs from 0.7 at two votes to 1 at the most votes, as in OAEI's consensus alignments."""
    if least < LEAST_VOTES:
        raise OmkgError(f"a consensus needs at least {LEAST_VOTES} votes, not {least}")
    spread = max(tally.values(), default=0) - LEAST_VOTES
    return Alignment(
        {
            (*pair, EQUIVALENT): round(0.7 + 0.3 * (number - LEAST_VOTES) / spread, 6) if spread else 1.0
            for pair, number in sorted(tally.items())
            if number >= least
        },
        "consensus",
    )


def jaccard(first: Set[Pair], second: Set[Pair]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0


def _own_pairs(comparison: Comparison) -> frozenset[Pair]:
    peers = comparison.task.shared(pairs_by_system).values()
    return facing(pairs(comparison), max(peers, key=len, default=frozenset()))


def _agreed(task: MatchingTask) -> set[Pair] | None:
    found = task.shared(pairs_by_system)
    family_of = families(found)
    if len(set(family_of.values())) < LEAST_VOTES:
        return None
    return {pair for pair, number in votes(found, family_of).items() if number >= LEAST_VOTES}


def _against_consensus(comparison: Comparison) -> Scores | None:
    agreed = comparison.task.shared(_agreed)
    return None if agreed is None else Scores(confusion("consensus", comparison.shared(_own_pairs), agreed))


def _against_others(comparison: Comparison) -> Scores | None:
    others = [
        its for system, its in comparison.task.shared(pairs_by_system).items() if system != comparison.system
    ]
    if not others or not comparison.system:
        return None
    own = comparison.shared(_own_pairs)
    agreement = sum(jaccard(own, other) for other in others) / len(others)
    return Scores({"agreement": agreement, "unique_cells": len(own.difference(*others))})


_SOURCE = "OAEI disease and phenotype track"
_MEANINGS = (
    "Pairs of A that at least two system families propose.",
    "Pairs of A that no other family proposes.",
    "Pairs that at least two families propose and A lacks.",
)
PEERS = (
    Family(
        "consensus", classical("consensus", "Consensus", _MEANINGS, _SOURCE), _against_consensus, ("peers",)
    ),
    Family(
        "agreement",
        (
            Measure(
                "agreement",
                "Agreement",
                "benefit",
                "mean",
                "The mean, over each other system B, of |A ∩ B| / |A ∪ B|.",
                "Jaccard index",
                maximum=1,
            ),
            count("unique_cells", "Unique cells", "neutral", "Pairs that no other system proposes."),
        ),
        _against_others,
        ("peers",),
    ),
)
