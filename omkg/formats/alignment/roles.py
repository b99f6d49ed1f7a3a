"""Which column is what, by headings and content together. Tables, JSON and values in memory all come here.

A column is left out only if it cannot change the score. Otherwise it is understood, or the user must name its role.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import cast, get_args

from omkg.formats.alignment import headings
from omkg.formats.alignment.columns import Body, is_entity
from omkg.formats.alignment.decisions import decision, is_outspoken
from omkg.formats.alignment.headings import Role, Side
from omkg.formats.alignment.relations import is_known, relation
from omkg.formats.tabular.sheets import heading, number
from omkg.model import limits
from omkg.model.alignment import id_space
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt, quoted
from omkg.model.names import check_choice

# The roles that a user has named, by heading. A column with no heading goes by its number, from 1.
NamedRoles = Mapping[str, str]
NO_ROLES: NamedRoles = MappingProxyType({})

ROLES: tuple[Role, ...] = get_args(Role)
_SIDES: tuple[Side, ...] = get_args(Side)
_KINDS = re.compile(
    r"cls|[od]prop|inst(ance)?|unknown|class|(object|data(type)?)? ?property|individual", re.I
)
_VAGUE_RELATIONS = re.compile(r"exact|broad|narrow|su(b|per)[ _]?(class|sumption).*|\w+[ _:]\w*match", re.I)
_ABSENT = frozenset(("", "nan", "NaN", "NA", "N/A", "n/a", "-"))
_SAMPLE = 200


@dataclass(frozen=True)
class Layout:
    """Where each role stands."""

    columns: Mapping[Role, int]
    # The headings of the columns that were left out.
    unkept: tuple[str, ...] = ()
    # Whether the heading says that confidences are out of 100.
    percent: bool = False
    # Whether later rows could not have led to another layout.
    settled: bool = False


@dataclass(frozen=True)
class _Column:
    body: Body
    index: int
    title: str

    @property
    def name(self) -> str:
        return self.title if heading(self.title) else str(self.index + 1)

    @cached_property
    def texts(self) -> list[str]:
        return self.body.column(self.index)

    @cached_property
    def values(self) -> list[str]:
        """Each distinct value."""
        return [text for text in dict.fromkeys(self.texts) if text not in _ABSENT]

    @cached_property
    def sample(self) -> list[str]:
        """The first values, which show what most of the column holds."""
        start = self.body.first(_SAMPLE).column(self.index)
        return [text for text in start if text not in _ABSENT] or self.values[:_SAMPLE]

    @cached_property
    def has_entities(self) -> bool:
        return _most(is_entity(text) and not is_known(relation(text)) for text in self.sample)

    @cached_property
    def has_lists(self) -> bool:
        return _most(text.startswith("[") for text in self.sample)

    @cached_property
    def has_numbers(self) -> bool:
        return _most(number(text) is not None for text in self.sample)

    @cached_property
    def has_decisions(self) -> bool:
        return bool(self.values) and all(decision(text) is not None for text in self.values)

    @cached_property
    def has_relations(self) -> bool:
        return bool(self.values) and all(is_known(relation(text)) for text in self.values)

    def refusal(self, doubt: str, role: str = "ROLE") -> FormatError:
        name = excerpt(self.name, 60)
        choices = "confidence, relation, decision or ignore" if role == "ROLE" else f"{role} or ignore"
        remedy = f'name its role with `columns={{"{name}": "ROLE"}}`, such as {choices}'
        header = "" if self.title else "add a header row, or "
        return FormatError(self.body.sheet.file, f"the column {name!r} {doubt}; {header}{remedy}")


def check_roles(named: NamedRoles) -> None:
    for role in named.values():
        check_choice("role of a column", role, ROLES)


def named_role(title: str, named: NamedRoles) -> Role | None:
    return next((cast(Role, role) for name, role in named.items() if heading(name) == heading(title)), None)


def names_both_sides(titles: Sequence[str], named: NamedRoles) -> bool:
    """Whether a row is a header, by its words alone."""
    sides = {named_role(title, named) or headings.side_of(title) for title in titles[: limits.COLUMNS]}
    return sides >= set(_SIDES)


def assign(titles: Sequence[str], body: Body, named: NamedRoles) -> Layout:
    """The role of each column. `titles` is empty for a table with no header."""
    width = len(titles) or max(map(len, body.rows), default=0)
    if width > limits.COLUMNS:
        raise FormatError(body.sheet.file, f"more than the limit of {limits.COLUMNS:,} columns")
    columns = [_Column(body, index, titles[index].strip() if titles else "") for index in range(width)]
    roles = {column.index: role for column in columns if (role := named_role(column.name, named))}
    for step in (_headed_sides, _unheaded_sides, _by_heading, _confidence) if titles else (_by_content,):
        roles |= step([column for column in columns if column.index not in roles], roles, columns)
    rest = [column for column in columns if column.index not in roles]
    for column in rest:
        roles[column.index] = _last_resort(column, roles, columns)
    places = _places(roles, columns)
    percent = "confidence" in places and bool(
        re.search("%|percent", columns[places["confidence"]].title, re.I)
    )
    return Layout(
        places,
        tuple(column.title for column in columns if roles[column.index] == "ignore" and column.title),
        percent,
        settled=not (percent or rest) and sum(role != "ignore" for role in roles.values()) == len(places),
    )


def _places(roles: Mapping[int, Role], columns: Sequence[_Column]) -> dict[Role, int]:
    """One column for each role. A second must be a copy of the first."""
    places: dict[Role, int] = {}
    for index, role in sorted(roles.items()):
        first, column = columns[places.setdefault(role, index)], columns[index]
        if first is not column and role != "ignore" and "label" not in role and first.texts != column.texts:
            raise column.refusal(f"and {quoted(first.name)} may both be the {role}", role)
    places.pop("ignore", None)
    return places


def _headed_sides(free: list[_Column], roles: Mapping[int, Role], _: list[_Column]) -> dict[int, Role]:
    """Of `source` and `source_iri`, the one with IRIs holds the entities."""
    found: dict[int, Role] = {}
    for side in _SIDES:
        rivals = [column for column in free if headings.side_of(column.title) == side]
        entities = [column for column in rivals if column.has_entities]
        whole = [column for column in entities if "://" in column.sample[0]]
        chosen = [] if side in roles.values() else whole or entities or rivals
        for column in rivals:
            spare = "ignore" if column.has_entities else f"{side}_label"
            found[column.index] = side if any(column is each for each in chosen) else cast(Role, spare)
    return found


def _unheaded_sides(free: list[_Column], roles: Mapping[int, Role], every: list[_Column]) -> dict[int, Role]:
    """Under headings such as `mouse` and `human`, the first column of IRIs is the source."""
    lacking = [side for side in _SIDES if side not in roles.values()]
    if not lacking:
        return {}
    entities = [column for column in free if column.has_entities and not headings.is_relation(column.title)]
    if len(entities) < len(lacking):
        listed = excerpt(", ".join(column.name for column in every))
        cause = f"not an alignment: no {lacking[-1]} among the columns {listed}"
        raise FormatError(
            every[0].body.sheet.file, f'{cause}. `columns={{"HEADING": "{lacking[-1]}"}}` names it'
        )
    if len(entities) > len(lacking):
        raise entities[-1].refusal(f"is one of {len(entities)} with IRIs", "source, target")
    return {column.index: side for column, side in zip(entities, lacking, strict=True)}


def _by_heading(free: list[_Column], roles: Mapping[int, Role], _: list[_Column]) -> dict[int, Role]:
    """What the user has named is not sought again."""
    taken = {*roles.values(), *(("decision", "rejection") if _has_decision(roles) else ())}
    found = {column.index: role for column in free if (role := _headed_role(column))}
    return {
        index: "ignore" if role in taken and "label" not in role else role for index, role in found.items()
    }


def _headed_role(column: _Column) -> Role | None:
    title = column.title
    if side := headings.label_side_of(title):
        return "source_label" if side == "source" else "target_label"
    if headings.is_candidates(title):
        return "candidates"
    if headings.is_relation(title):
        return "relation"
    if headings.is_remark(title):
        return "ignore"
    if headings.is_rejection(title) and column.has_decisions:
        return "decision" if all(map(is_outspoken, column.values)) else "rejection"
    if headings.confidence_rank(title) and (column.has_numbers or not column.has_decisions):
        return None
    return "decision" if headings.may_be_decision(title) and column.has_decisions else None


def _confidence(free: list[_Column], roles: Mapping[int, Role], _: list[_Column]) -> dict[int, Role]:
    """The column that is most plainly called so. Any other score then plays no part."""
    ranks: dict[int, list[_Column]] = defaultdict(list)
    for column in free:
        rank = headings.confidence_rank(column.title)
        if rank > 1 or (rank and column.has_numbers):
            ranks[rank].append(column)
    found: dict[int, Role] = {column.index: "ignore" for group in ranks.values() for column in group}
    if ranks and "confidence" not in roles.values():
        found |= {column.index: "confidence" for column in ranks[max(ranks)]}
    return found


def _by_content(free: list[_Column], roles: Mapping[int, Role], _: list[_Column]) -> dict[int, Role]:
    """With no header, each column must show what it is."""
    found = dict(roles)
    for column in free:
        first = next(iter(column.sample), "") or next(filter(None, column.texts), "")
        role = _unheaded_role(column, first, set(found.values())) if first else "ignore"
        if role is None or (role != "ignore" and role in found.values()):
            raise column.refusal(f"holds {quoted(first)}, and omkg cannot tell what that is")
        found[column.index] = role
    if not set(_SIDES) <= set(found.values()):
        raise free[0].body.error("expected two IRIs, separated by a tab, `|`, `;` or `,`", 0)
    return found


def _unheaded_role(column: _Column, first: str, taken: set[Role]) -> Role | None:
    if is_known(relation(first)):
        return "relation"
    if is_entity(first):
        return "target" if "source" in taken else "source"
    if number(first) is None:
        if column.has_decisions:
            return "decision"
        return "ignore" if all(map(_KINDS.fullmatch, column.values)) else None
    if "source" not in taken:
        return "ignore" if first.isdigit() and not _is_binary(column) else None
    if "confidence" not in taken:
        return "confidence" if "target" in taken and not (first.isdigit() and _is_binary(column)) else None
    # LogMap ends a row with the number of the entities' kind.
    return "ignore" if "relation" in taken and set(column.values) <= set("01234") else None


def _is_binary(column: _Column) -> bool:
    """Whether it has just 0 and 1, and does not merely count two rows."""
    return set(column.values) == {"0", "1"} and (column.index > 0 or len(column.texts) > 2)


def _last_resort(column: _Column, roles: Mapping[int, Role], every: list[_Column]) -> Role:
    """A column whose heading says nothing."""
    taken = set(roles.values())
    if column.has_relations and "relation" not in taken:
        return "relation"
    if column.has_decisions and not _has_decision(roles):
        # Beside a score, `label` is as often the right answer as the system's.
        is_label = heading(column.title) == "label" and "confidence" not in taken
        if is_label or all(map(is_outspoken, column.values)):
            return "decision"
    if column.values and (doubt := _doubt(column, roles, every)):
        raise column.refusal(doubt)
    return "ignore"


def _doubt(column: _Column, roles: Mapping[int, Role], every: list[_Column]) -> str:
    """How leaving the column out could change the score, if it could."""
    if headings.is_group(column.title):
        return "may divide the rows into several alignments" if len(column.values) > 1 else ""
    if _counts_rows(column):
        return ""
    if column.has_entities or column.has_lists:
        return "may hold the entities" if _rivals_a_side(column, roles, every) else ""
    if not _has_decision(roles) and _may_decide(column):
        odd = next((text for text in column.values if decision(text) is None), column.values[0])
        return f"may say which rows are matches, but holds {quoted(odd)}"
    if column.has_numbers and not column.has_decisions and "confidence" not in roles.values():
        return "holds numbers that may be confidences"
    if "relation" not in roles.values() and _most(map(_resembles_relation, column.texts[:_SAMPLE])):
        return "may hold relations"
    return ""


def _has_decision(roles: Mapping[int, Role]) -> bool:
    return not {"decision", "rejection"}.isdisjoint(roles.values())


def _counts_rows(column: _Column) -> bool:
    """A data frame's index, or a row's number."""
    if column.index > 0 or heading(column.title) not in ("", "no", "nr"):
        return False
    return all(map(str.isdecimal, column.texts)) and len(column.values) == len(column.texts)


def _rivals_a_side(column: _Column, roles: Mapping[int, Role], every: list[_Column]) -> bool:
    sides = [every[index] for index, role in roles.items() if role in _SIDES]
    if column.has_lists:
        return "://" in column.sample[0]
    if not all(side.has_entities for side in sides):
        return True
    spaces = {id_space(text) for side in sides for text in side.texts[:_SAMPLE]}
    return any(id_space(text) in spaces and id_space(text) != text for text in column.values[:_SAMPLE])


def _may_decide(column: _Column) -> bool:
    if headings.is_decision(column.title) or headings.is_rejection(column.title):
        return True
    few = len(column.values) <= 5
    if column.has_decisions:
        return not all(map(decision, column.values)) or "" in column.texts
    if column.has_numbers or all(map(_KINDS.fullmatch, column.values[:_SAMPLE])):
        return False
    if few and any(decision(text) is False for text in column.values):
        return True
    # Two words that repeat, or a mark and its absence, may be yes and no in any language.
    is_binary = len(set(column.texts)) == 2 and len(column.texts) > 2 and max(map(len, column.values)) < 20
    return is_binary or _most(decision(text) is not None for text in column.texts[:_SAMPLE])


def _resembles_relation(text: str) -> bool:
    return bool(text) and (is_known(relation(text)) or bool(_VAGUE_RELATIONS.fullmatch(text)))


def _most(findings: Iterable[bool]) -> bool:
    listed = list(findings)
    return 2 * sum(listed) >= len(listed) > 0
