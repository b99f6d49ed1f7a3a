"""Scoring rules."""

from dataclasses import dataclass
from typing import Literal

from omkg.model.names import assignments


@dataclass(frozen=True)
class Profile:
    """The rules of one track. docs/profiles.md explains each; the defaults are the profile `default`."""

    name: str = "default"
    compare_relations: bool = True
    direction_rule: Literal["as-written", "turn-file", "either"] = "turn-file"
    unknown_cells: Literal["neutral", "scored"] = "neutral"
    completeness: Literal["complete", "source-and-target", "source", "target", "neither"] = "complete"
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

    @property
    def columns(self) -> dict[str, str]:
        """The role of each column that the user has named, by its heading."""
        return assignments(self.column_role, free_names=True)
