"""Which column is what, by headings and content together. Tables, JSON and values in memory all come here.

A column is left out only if it cannot change the score. Otherwise it is understood, or the user must name its role.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from omkg.formats.alignment import headings
from omkg.formats.alignment.columns import Body, is_entity
from omkg.formats.alignment.contents import KINDS, Contents
from omkg.formats.alignment.decisions import is_outspoken
from omkg.formats.alignment.doubts import doubt_about, has_decision
from omkg.formats.alignment.headings import SIDES
from omkg.formats.alignment.relations import is_known, relation
from omkg.formats.tabular.sheets import heading, number
from omkg.model import limits
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt, quoted
from omkg.model.roles import NamedRoles, Role


@dataclass(frozen=True)
class ColumnRoles:
    """Where each role stands."""

    columns: Mapping[Role, int]
    # The headings of the columns that were left out.
    unkept: tuple[str, ...] = ()
    # Whether the heading says that confidences are out of 100.
    percent: bool = False
    # Whether later rows could not have led to another layout.
    settled: bool = False


def named_role(title: str, named: NamedRoles) -> Role | None:
    return next((cast(Role, role) for name, role in named.items() if heading(name) == heading(title)), None)


def names_both_sides(titles: Sequence[str], named: NamedRoles) -> bool:
    """Whether a row is a header, by its words alone."""
    sides = {named_role(title, named) or headings.side_of(title) for title in titles[: limits.COLUMNS]}
    has_ranking = any(headings.is_candidates(title) for title in titles[: limits.COLUMNS])
    return sides >= set(SIDES) or (
        has_ranking and ("source" in sides or any(map(headings.is_question, titles)))
    )


def is_ranking(roles: Collection[Role]) -> bool:
    """Whether each row is a question, not a cell."""
    return "candidates" in roles or "question" in roles


def assign(titles: Sequence[str], body: Body, named: NamedRoles) -> ColumnRoles:
    """The role of each column. `titles` is empty for a table with no header."""
    width = len(titles) or max(map(len, body.rows), default=0)
    if width > limits.COLUMNS:
        raise FormatError(body.sheet.file, f"more than the limit of {limits.COLUMNS:,} columns")
    columns = [Contents(body, index, titles[index].strip() if titles else "") for index in range(width)]
    roles = {column.index: role for column in columns if (role := named_role(column.name, named))}
    headed = (_headed_sides, _questions, _unheaded_sides, _by_heading, _confidence)
    for step in headed if titles else (_by_content,):
        roles |= step([column for column in columns if column.index not in roles], roles, columns)
    rest = [column for column in columns if column.index not in roles]
    for column in rest:
        roles[column.index] = _last_resort(column, roles, columns)
    places = _places(roles, columns)
    percent = "confidence" in places and bool(
        re.search("%|percent", columns[places["confidence"]].title, re.I)
    )
    return ColumnRoles(
        places,
        tuple(column.title for column in columns if roles[column.index] == "ignore" and column.title),
        percent,
        settled=not (percent or rest) and sum(role != "ignore" for role in roles.values()) == len(places),
    )


def _places(roles: Mapping[int, Role], columns: Sequence[Contents]) -> dict[Role, int]:
    """One column for each role. A second must be a copy of the first."""
    places: dict[Role, int] = {}
    for index, role in sorted(roles.items()):
        first, column = columns[places.setdefault(role, index)], columns[index]
        if first is not column and role != "ignore" and "label" not in role and first.texts != column.texts:
            raise column.refusal(f"and {quoted(first.name)} may both be the {role}", role)
    places.pop("ignore", None)
    return places


def _headed_sides(free: list[Contents], roles: Mapping[int, Role], _: list[Contents]) -> dict[int, Role]:
    """Of `source` and `source_iri`, the one with IRIs holds the entities."""
    found: dict[int, Role] = {}
    for side in SIDES:
        rivals = [column for column in free if headings.side_of(column.title) == side]
        entities = [column for column in rivals if column.has_entities]
        whole = [column for column in entities if "://" in column.sample[0]]
        chosen = [] if side in roles.values() else whole or entities or rivals
        for column in rivals:
            spare = "ignore" if column.has_entities else f"{side}_label"
            found[column.index] = side if any(column is each for each in chosen) else cast(Role, spare)
    return found


def _questions(free: list[Contents], roles: Mapping[int, Role], every: list[Contents]) -> dict[int, Role]:
    """The columns of a ranking: its candidates, and perhaps each question's id and its answer."""

    def headed(is_it: Callable[[str], bool]) -> list[int]:
        return [column.index for column in free if is_it(column.title)][:1]

    taken = set(roles.values())
    ids = headed(headings.is_question)
    answers = [at for at in headed(headings.is_answer) if every[at].has_entities and "target" not in taken]
    pools = headed(headings.is_pool) if answers or (ids and "target" in taken) else []
    lists = [at for at in (*headed(headings.is_candidates), *pools) if not every[at].has_numbers]
    is_answer_key = ids and "source" not in taken and len(every) == 2 and (answers or "target" in taken)
    if not (lists or is_ranking(taken) or is_answer_key):
        return {}
    found: dict[Role, list[int]] = {"candidates": lists[:1], "question": ids, "target": answers}
    return {at: role for role, places in found.items() for at in places if role not in taken}


def _unheaded_sides(
    free: list[Contents], roles: Mapping[int, Role], every: list[Contents]
) -> dict[int, Role]:
    """Under headings such as `mouse` and `human`, the first column of IRIs is the source."""
    lacking = [side for side in SIDES if side not in roles.values()]
    if not lacking or "question" in roles.values() or (is_ranking(roles.values()) and lacking == ["target"]):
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


def _by_heading(free: list[Contents], roles: Mapping[int, Role], _: list[Contents]) -> dict[int, Role]:
    """What the user has named is not sought again."""
    taken = {*roles.values(), *(("decision", "rejection") if has_decision(roles) else ())}
    found = {column.index: role for column in free if (role := _headed_role(column))}
    return {
        index: "ignore" if role in taken and "label" not in role else role for index, role in found.items()
    }


def _headed_role(column: Contents) -> Role | None:
    title = column.title
    if side := headings.label_side_of(title):
        return "source_label" if side == "source" else "target_label"
    if headings.is_relation(title):
        return "relation"
    if headings.is_counter(title):
        return "ignore"
    if not (column.has_decisions and headings.is_plain(title)):
        return None
    if headings.is_rejection(title):
        return "decision" if all(map(is_outspoken, column.values)) else "rejection"
    is_score = headings.confidence_rank(title) and column.has_numbers
    return "decision" if headings.may_be_decision(title) and not is_score else None


def _confidence(free: list[Contents], roles: Mapping[int, Role], _: list[Contents]) -> dict[int, Role]:
    """The column that is most plainly called so. Any other score then plays no part."""
    ranks: dict[int, list[Contents]] = defaultdict(list)
    for column in free:
        rank = headings.confidence_rank(column.title)
        if rank > 1 or (rank and column.has_numbers and not _is_binary(column)):
            ranks[rank].append(column)
    found: dict[int, Role] = {column.index: "ignore" for group in ranks.values() for column in group}
    if ranks and "confidence" not in roles.values():
        found |= {column.index: "confidence" for column in ranks[max(ranks)]}
    return found


def _by_content(free: list[Contents], roles: Mapping[int, Role], every: list[Contents]) -> dict[int, Role]:
    """With no header, each column must show what it is."""
    found = dict(roles)
    for column in free:
        first = next(iter(column.sample), "") or next(filter(None, column.texts), "")
        role = _unheaded_role(column, first, set(found.values())) if first else "ignore"
        if role is None or (role != "ignore" and role in found.values()):
            raise column.refusal(f"holds {quoted(first)}, and omkg cannot tell what that is")
        found[column.index] = role
    if not set(SIDES) <= set(found.values()):
        raise every[0].body.error("expected two IRIs, separated by a tab, `|`, `;` or `,`", 0)
    return found


def _unheaded_role(column: Contents, first: str, taken: set[Role]) -> Role | None:
    if is_known(relation(first)):
        return "relation"
    if is_entity(first):
        return "target" if "source" in taken else "source"
    if number(first) is None:
        if column.has_decisions:
            return "decision"
        return "ignore" if all(map(KINDS.fullmatch, column.values)) else None
    if "source" not in taken:
        return "ignore" if first.isdigit() and not _is_binary(column) else None
    if "confidence" not in taken:
        return "confidence" if "target" in taken and not (first.isdigit() and _is_binary(column)) else None
    # LogMap ends a row with the number of the entities' kind.
    return "ignore" if "relation" in taken and set(column.values) <= set("01234") else None


def _is_binary(column: Contents) -> bool:
    """Whether it has just 0 and 1, and does not merely count two rows."""
    return set(column.values) == {"0", "1"} and (column.index > 0 or len(column.texts) > 2)


def _last_resort(column: Contents, roles: Mapping[int, Role], every: list[Contents]) -> Role:
    """A column whose heading says nothing."""
    taken = set(roles.values())
    if column.has_relations and "relation" not in taken:
        return "relation"
    if column.has_decisions and not has_decision(roles):
        # Beside a score, `label` is as often the right answer as the system's.
        is_label = heading(column.title) == "label" and "confidence" not in taken
        if is_label or all(map(is_outspoken, column.values)):
            return "decision"
    if column.values and (doubt := doubt_about(column, roles, every)):
        raise column.refusal(doubt)
    return "ignore"
