"""Scoring rules."""

from dataclasses import dataclass
from typing import Literal

Completeness = Literal["complete", "source-and-target", "source", "target", "neither"]


@dataclass(frozen=True)
class Profile:
    """The rules of one track. docs/profiles.md explains each; the defaults are the profile `default`."""

    name: str = "default"
    description: str = ""
    compare_relations: bool = True
    direction: Literal["as-written", "turn-file", "either"] = "turn-file"
    unknown_cells: Literal["neutral", "scored"] = "neutral"
    completeness: Completeness = "complete"
    keep_relations: tuple[str, ...] = ()
    keep_kinds: tuple[str, ...] = ()
    drop_namespaces: tuple[str, ...] = ()
    drop_identities: bool = False
    drop_unaligned: bool = False
    drop_training: bool = False
    threshold: float = 0.0
    baseline: Literal["names", "labels", "words"] = "names"
    empty_score: float = 0.0
