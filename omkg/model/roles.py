"""What a column of an alignment's table, or a key of its records, can be."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, get_args

from omkg.model.names import check_choice

# `rejection` is a decision whose yes means no match.
Role = Literal[
    "source",
    "target",
    "relation",
    "confidence",
    "decision",
    "rejection",
    "candidates",
    "question",
    "source_label",
    "target_label",
    "ignore",
]
# The roles that a user has named, by heading. A column with no heading goes by its number, from 1.
NamedRoles = Mapping[str, str]

NO_ROLES: NamedRoles = MappingProxyType({})


def check_roles(named: NamedRoles) -> None:
    for role in named.values():
        check_choice("role of a column", role, get_args(Role))
