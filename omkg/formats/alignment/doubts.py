"""How leaving out a column that was not understood could change the score."""

import re
from collections.abc import Mapping

from omkg.formats.alignment import headings
from omkg.formats.alignment.contents import KINDS, SAMPLE, Contents, most
from omkg.formats.alignment.decisions import decision
from omkg.formats.alignment.headings import SIDES
from omkg.formats.alignment.relations import is_known, relation
from omkg.formats.tabular.sheets import heading
from omkg.model.alignment import id_space
from omkg.model.excerpts import quoted
from omkg.model.roles import Role

_VAGUE_RELATIONS = re.compile(r"exact|broad|narrow|su(b|per)[ _]?(class|sumption).*|\w+[ _:]\w*match", re.I)


def doubt_about(column: Contents, roles: Mapping[int, Role], every: list[Contents]) -> str:
    """How leaving the column out could change the score, if it could."""
    if headings.is_group(column.title):
        return "may divide the rows into several alignments" if len(column.values) > 1 else ""
    if _counts_rows(column) or (headings.is_remark(column.title) and not column.has_decisions):
        return ""
    if column.has_entities or column.has_lists:
        return "may hold the entities" if _rivals_a_side(column, roles, every) else ""
    if not has_decision(roles) and _may_decide(column):
        shown = sorted(column.values[:SAMPLE], key=lambda text: decision(text) is not None)[:2]
        return f"may say which rows are matches, with values such as {' and '.join(map(quoted, shown))}"
    if column.has_numbers and not column.has_decisions and "confidence" not in roles.values():
        return "holds numbers that may be confidences"
    if "relation" not in roles.values() and most(map(_resembles_relation, column.texts[:SAMPLE])):
        return "may hold relations"
    return ""


def has_decision(roles: Mapping[int, Role]) -> bool:
    return not {"decision", "rejection"}.isdisjoint(roles.values())


def _counts_rows(column: Contents) -> bool:
    """A data frame's index, or a row's number."""
    if column.index > 0 or heading(column.title) not in ("", "no", "nr"):
        return False
    return all(map(str.isdecimal, column.texts)) and len(column.values) == len(column.texts)


def _rivals_a_side(column: Contents, roles: Mapping[int, Role], every: list[Contents]) -> bool:
    sides = [every[index] for index, role in roles.items() if role in SIDES]
    if column.has_lists:
        return "://" in column.sample[0]
    if not all(side.has_entities for side in sides):
        return True
    spaces = {id_space(text) for side in sides for text in side.texts[:SAMPLE]}
    return any(id_space(text) in spaces and id_space(text) != text for text in column.values[:SAMPLE])


def _may_decide(column: Contents) -> bool:
    if headings.is_decision(column.title) or headings.is_rejection(column.title):
        return True
    few = len(column.values) <= 5
    if column.has_decisions:
        return not all(map(decision, column.values)) or "" in column.texts
    if column.has_numbers or all(map(KINDS.fullmatch, column.values[:SAMPLE])):
        return False
    if len(column.values) > 1 and headings.may_be_decision(column.title):
        return True
    if few and any(decision(text) is False for text in column.values):
        return True
    # Two words that repeat, or a mark and its absence, may be yes and no in any language.
    is_binary = len(set(column.texts)) == 2 and len(column.texts) > 2 and max(map(len, column.values)) < 20
    return is_binary or most(decision(text) is not None for text in column.texts[:SAMPLE])


def _resembles_relation(text: str) -> bool:
    return bool(text) and (is_known(relation(text)) or bool(_VAGUE_RELATIONS.fullmatch(text)))
