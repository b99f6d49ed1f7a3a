"""The rows that commands print."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

from omkg.model.errors import OmkgError
from omkg.model.measure import Measure

if TYPE_CHECKING:
    import pandas

Row = Mapping[str, Any]
# A column `x_bound` says in which rows `x` is only a "lower" or an "upper" bound.
BOUND_SUFFIX = "_bound"


@dataclass(frozen=True)
class Table(Sequence[Row]):
    """A sequence of flat rows. A value that does not exist is None."""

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

    @classmethod
    def of(cls, rows: Iterable[Row], columns: Iterable[str] = (), **details: Any) -> "Table":
        """From rows that may each lack some keys; `columns` come first."""
        listed = list(rows)
        names = tuple(dict.fromkeys([*columns, *(name for row in listed for name in row)]))
        return cls(names, tuple({name: row.get(name) for name in names} for row in listed), **details)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self.rows]

    def to_frame(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise OmkgError("data frames need pandas: pip install pandas") from None
        return pandas.DataFrame(list(self.rows), columns=list(self.columns))
