"""The oracle of one run, by the rules of the SEALS client's class Oracle."""

import json
import threading
from collections.abc import Sequence
from hashlib import blake2b
from itertools import combinations
from urllib.parse import parse_qsl

from omkg.formats.alignment.relations import relation
from omkg.model.alignment import EQUIVALENT, Cell, turn
from omkg.model.errors import OmkgError
from omkg.model.limits import ORACLE_CELLS
from omkg.model.oracle import Dialogue, OracleAnswer, OracleKnowledge

_PARTS = ("source", "target", "relation")


class Oracle:
    """Whether it errs on a cell depends on the seed, and not on who asks or in what order."""

    def __init__(self, knowledge: OracleKnowledge, seed: int) -> None:
        self._knowledge, self._lock = knowledge, threading.Lock()
        self._answers: dict[Cell, OracleAnswer] = {}
        self._requests = 0
        # The matcher knows the seed, and could undo the errors if they followed from that alone.
        self._key = blake2b(ascii([seed, sorted(knowledge.right)]).encode()).digest()

    def ask(self, cells: Sequence[Cell]) -> list[bool]:
        with self._lock:
            new = {key for key in map(self._either_way, cells) if key not in self._answers}
            if len(self._answers) + len(new) > ORACLE_CELLS:
                raise OmkgError(f"a run may ask about at most {ORACLE_CELLS:,} cells")
            self._requests += requests_in(cells)
            return [self._answer(cell).said for cell in cells]

    def respond(self, query: str, body: bytes) -> bool | list[bool]:
        """To one cell in a query or as a JSON object, or to a JSON list of cells."""
        try:
            asked = json.loads(body) if body else dict(parse_qsl(query))
        except (ValueError, RecursionError):
            raise OmkgError("the body of a question must be JSON") from None
        return self.ask(list(map(_cell, asked))) if isinstance(asked, list) else self.ask([_cell(asked)])[0]

    def dialogue(self) -> Dialogue:
        with self._lock:
            return Dialogue(self._knowledge.error_rate, self._requests, tuple(self._answers.values()))

    def _either_way(self, cell: Cell) -> Cell:
        compared = cell if self._knowledge.compare_relations else (cell[0], cell[1], EQUIVALENT)
        return min(compared, turn(compared))

    def _answer(self, cell: Cell) -> OracleAnswer:
        known, key = self._knowledge, self._either_way(cell)
        if key not in self._answers:
            is_open = key[:2] in known.unknown or key[1::-1] in known.unknown
            truth = not is_open and (key in known.right or turn(key) in known.right)
            self._answers[key] = OracleAnswer(cell, truth != (not is_open and self._errs(key)), truth)
        return self._answers[key]

    def _errs(self, cell: Cell) -> bool:
        drawn = blake2b(ascii(cell).encode(), key=self._key, digest_size=6).digest()
        return int.from_bytes(drawn) / 2**48 < self._knowledge.error_rate


def requests_in(cells: Sequence[Cell]) -> int:
    """One for each cell. Among two or three, those that share their source or their target count as one."""
    distinct = set(cells)
    if len(distinct) not in (2, 3):
        return len(distinct)
    related = sum(one[0] == other[0] or one[1] == other[1] for one, other in combinations(distinct, 2))
    return max(1, len(distinct) - related)


def _cell(asked: object) -> Cell:
    parts = [asked.get(name) for name in _PARTS] if isinstance(asked, dict) else asked
    is_listed = isinstance(parts, list) and not (isinstance(asked, dict) and asked.keys() - set(_PARTS))
    match parts if is_listed else None:
        case [str(source), str(target)] | [str(source), str(target), None]:
            cell = source, target, EQUIVALENT
        case [str(source), str(target), str(written)]:
            cell = source, target, relation(written)
        case _:
            cell = "", "", ""
    if not all(part and part.isprintable() for part in cell):
        raise OmkgError(
            f"a question has a source, a target and perhaps a relation as text, not {asked!r:.200}"
        )
    return cell
