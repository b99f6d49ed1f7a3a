"""The rows that commands print."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any, overload

from omkg.model.display import as_html, as_text
from omkg.model.errors import NotFoundError, OmkgError, unknown
from omkg.model.measure import Measure
from omkg.model.notices import plural
from omkg.model.rows import Row

if TYPE_CHECKING:
    import pandas


_ROWS_IN_TEXT, _ROWS_IN_HTML = 6, 50


class _UnknownColumnError(NotFoundError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, repr=False)
class Table(Sequence[Row]):
    """A sequence of flat rows. A value that does not exist is None.

    >>> table = omkg.Table.of([{"system": "A", "f1": 0.5}, {"system": "B"}])
    >>> table["f1"], table[0]["system"]
    ([0.5, None], 'A')
    """

    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    # The columns that hold a measure, so that the best value can be marked.
    measures: Mapping[str, Measure] = field(default_factory=dict, repr=False, compare=False)
    # Inputs that could not be read. They make the command's exit code non-zero.
    errors: tuple[str, ...] = ()
    # The columns that say what a row is about.
    keys: tuple[str, ...] = field(default=(), compare=False)
    # The SPARQL that gave the rows, if any did.
    query: str = field(default="", repr=False, compare=False)
    # The cells to mark as best, by row number and column. None leaves that to `display`, which goes by `keys`.
    best: Set[tuple[int, str]] | None = field(default=None, compare=False)

    @classmethod
    def of(cls, rows: Iterable[Row], columns: Iterable[str] = (), **details: Any) -> "Table":
        """From rows that may each lack some keys; `columns` come first."""
        listed = list(rows)
        blank = dict.fromkeys(chain(columns, chain.from_iterable(listed)))
        return cls(tuple(blank), tuple({**blank, **row} for row in listed), **details)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    @overload
    def __getitem__(self, index: str) -> list[Any]: ...
    def __getitem__(self, index: int | slice | str) -> Row | Sequence[Row] | list[Any]:
        """A row by its number, or a column by its name."""
        return self.column(index) if isinstance(index, str) else self.rows[index]

    def __repr__(self) -> str:
        return f"{type(self).__name__} of {self._extent()}\n{as_text(self, _ROWS_IN_TEXT)}".rstrip()

    def _repr_html_(self) -> str:
        return f"{as_html(self, _ROWS_IN_HTML)}<p>{self._extent()}</p>"

    def _extent(self) -> str:
        unread = f", with {plural(len(self.errors), 'error')}" if self.errors else ""
        return f"{plural(len(self.rows), 'row')} and {plural(len(self.columns), 'column')}{unread}"

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def column(self, name: str) -> list[Any]:
        if self.rows and name not in self.rows[0]:
            raise _UnknownColumnError(str(unknown("column", name, self.columns)))
        return [row[name] for row in self.rows]

    def to_frame(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise OmkgError("data frames need pandas: pip install pandas") from None
        return pandas.DataFrame(list(self.rows), columns=list(self.columns))
