"""The cells in rows whose columns have their roles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from operator import contains

from omkg.formats.alignment.cells import Collector
from omkg.formats.alignment.columns import Body
from omkg.formats.alignment.decisions import decision
from omkg.formats.alignment.relations import is_known, relation
from omkg.formats.alignment.roles import ColumnRoles, is_ranking
from omkg.formats.tabular.writing import as_typed
from omkg.model.alignment import DENIED, EQUIVALENT, INCOMPATIBLE, NO_MATCH, Alignment
from omkg.model.excerpts import quoted
from omkg.model.roles import Role

# The answer with which each kind of column denies a cell.
_DENYING: dict[Role, bool] = {"decision": False, "rejection": True}


def read(body: Body, layout: ColumnRoles) -> Alignment:
    columns = layout.columns
    if is_ranking(columns) or (body.rows and body.first(1).column(columns["target"])[0].startswith("[")):
        from omkg.formats.alignment import candidates

        if is_ranking(columns):
            return candidates.read(body, columns)
        body = candidates.one_per_row(body, columns["target"], columns.get("confidence"))
    collector = Collector(body.sheet.file)
    collect(collector, body, layout)
    return replace(collector.alignment(unkept=layout.unkept), labels=dict(_labels(body, layout)))


def collect(collector: Collector, body: Body, layout: ColumnRoles) -> None:
    sources, targets = (_entities(body, layout.columns[side], side) for side in ("source", "target"))
    stated = body.column(layout.columns["relation"]) if "relation" in layout.columns else None
    symbols = {text: _relation(text) for text in set(stated or ())}
    relations = list(map(symbols.__getitem__, stated)) if stated else [EQUIVALENT] * len(sources)
    relations = decided(sources, targets, relations, body, layout)
    collector.graded = any(body.first(1).column(layout.columns.get("confidence")))
    collector.decided = not layout.columns.keys().isdisjoint(_DENYING)
    collector.add(sources, targets, relations, confidences(body, layout, len(sources)))


def decided(
    sources: list[str], targets: list[str], relations: list[str], body: Body, layout: ColumnRoles
) -> list[str]:
    """The relations, each denied if its row says no, or says that an entity has no match."""
    for role, denying in _DENYING.items():
        if role in layout.columns:
            said = zip(relations, _decisions(body, layout.columns[role]), strict=True)
            relations = [
                DENIED + symbol.removeprefix(DENIED) if word is denying else symbol for symbol, word in said
            ]
    if NO_MATCH not in sources and NO_MATCH not in targets:
        return relations
    cells = zip(sources, targets, relations, strict=True)
    return [INCOMPATIBLE if NO_MATCH in (source, target) else symbol for source, target, symbol in cells]


def confidences(body: Body, layout: ColumnRoles, size: int) -> list[float]:
    if (index := layout.columns.get("confidence")) is None:
        return [1.0] * size
    values = body.confidences(index)
    if not layout.percent or max(values, default=0) <= 1:
        return values
    return [
        round(value / 100, 14) if text and not text.endswith("%") else value
        for text, value in zip(body.column(index), values, strict=True)
    ]


def _decisions(body: Body, index: int) -> Sequence[bool | None]:
    texts = body.column(index)
    said = list(map(decision, texts))
    if None in said:
        position = said.index(None)
        raise body.error(f"the decision {quoted(texts[position])} is not yes or no", position, index)
    return said


def _relation(text: str) -> str:
    """A model that is asked for the relation may answer that there is none."""
    symbol = relation(as_typed(text))
    if is_known(symbol) or (said := decision(text)) is None:
        return symbol
    return EQUIVALENT if said else DENIED + EQUIVALENT


def _entities(body: Body, index: int, side: str) -> list[str]:
    """Where entities are IRIs, a row without one is a second header, a total or a split IRI: not a cell."""
    entities = body.entities(index, side)
    are_iris = bool(entities) and (":" in body.rows[0][index] or "://" in entities[-1])
    if are_iris and not all(map(contains, entities, repeat(":"))):
        for position, entity in enumerate(entities):
            if ":" not in entity and entity != NO_MATCH:
                raise body.error(f"{quoted(entity)} is not an IRI", position, index)
    return entities


def _labels(body: Body, layout: ColumnRoles) -> Iterator[tuple[str, str]]:
    columns = layout.columns
    for side, index in (
        (columns["source"], columns.get("source_label")),
        (columns["target"], columns.get("target_label")),
    ):
        if index is not None:
            named = zip(body.entities(side, "entity"), body.column(index), strict=True)
            yield from ((entity, as_typed(label)) for entity, label in named if label)
