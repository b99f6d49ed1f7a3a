"""A reader for many pages of one state, which ask much the same."""

from omkg.graph.sparql.reader import Reader
from omkg.model.table import Table

_ROWS_KEPT = 50_000


class RememberingReader(Reader):
    """Answers a query that it has had from memory. It lasts as long as the reader that it is made from."""

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader.database, reader.base)
        self._answers: dict[str, Table] = {}
        self._rows = 0

    def select(self, query: str, /, **parameters: object) -> Table:
        key = repr((query, parameters, *map(type, parameters.values())))
        if key not in self._answers:
            if self._rows > _ROWS_KEPT:
                self._answers, self._rows = {}, 0
            self._answers[key] = super().select(query, **parameters)
            self._rows += 1 + len(self._answers[key])
        return self._answers[key]
