"""Scoring rules."""

from dataclasses import dataclass
from typing import Literal

from omkg.model.names import assignments

# How the quotients of several test cases become a campaign's main figure.
Headline = Literal["micro", "macro"]
TieRule = Literal["file-order", "smaller-iri"]
Completeness = Literal["complete", "source-and-target", "source", "target", "neither"]


@dataclass(frozen=True)
class Profile:
    """The rules of one track. docs/profiles.md explains each; the defaults are the profile `default`."""

    name: str = "default"
    compare_relations: bool = True
    direction_rule: Literal["as-written", "turn-file", "either"] = "turn-file"
    unknown_cells: Literal["neutral", "scored"] = "neutral"
    completeness: Completeness = "complete"
    keep_relation: tuple[str, ...] = ()
    keep_source_prefix: tuple[str, ...] = ()
    keep_target_prefix: tuple[str, ...] = ()
    drop_prefix: tuple[str, ...] = ()
    drop_kind: tuple[str, ...] = ()
    drop_identities: bool = False
    drop_unaligned: bool = False
    drop_training: bool = False
    drop_assertions: bool = False
    minimum_confidence: float = 0.0
    baseline: Literal["names", "words"] = "names"
    empty_is_perfect: bool = False
    score_empty_kinds: bool = False
    # Each is HEADING=ROLE.
    column_role: tuple[str, ...] = ()
    # Each is two namespaces or prefixes, with a space between.
    same_namespace: tuple[str, ...] = ()
    prefix_pair: tuple[str, ...] = ()
    skip_unmet_rules: bool = False
    drop_relation: tuple[str, ...] = ()
    exclusion_rule: Literal["both", "submitted"] = "both"
    tie_rule: TieRule = "file-order"
    whole_rankings: bool = False
    headline: Headline = "micro"

    @property
    def columns(self) -> dict[str, str]:
        """The role of each column that the user has named, by its heading."""
        return assignments(self.column_role, free_names=True)
