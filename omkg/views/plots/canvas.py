"""What every plot shares: its style, its frame, and becoming a file."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from omkg.formats.files import write_file
from omkg.model.display import printable
from omkg.model.errors import unknown
from omkg.model.measure import Measure
from omkg.model.notices import notify
from omkg.views.plots.digraph import FORMATS, INK, picture_format

FAINT, GRID = "#5b6773", "#dfe3e8"
# Okabe and Ito's palette for colour-blind readers, without the yellow that vanishes on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
_LONGEST_NAME = 36
_STYLE: dict[Any, Any] = {
    **{key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"},
    "font.size": 9,
    # Users' text is never a formula.
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "legend.frameon": False,
    # Text stays text, which can be searched, and the same plot gives the same bytes.
    "svg.fonttype": "none",
    "svg.hashsalt": "omkg",
    "pdf.fonttype": 42,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), FAINT),
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
# matplotlib's settings are global.
_LOCK = threading.RLock()


@contextmanager
def styled() -> Iterator[None]:
    with _LOCK, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # Picture.render says this once.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


@dataclass(frozen=True)
class Picture:
    figure: Figure
    # What it leaves out, and how to read it.
    notes: tuple[str, ...] = ()

    def render(self, format: str = "svg") -> bytes:
        if format not in FORMATS:
            raise unknown("picture format", format, FORMATS)
        if format != "svg" and (lacking := self._unknown_glyphs()):
            notify(f"the font lacks {' '.join(lacking[:10])}; an SVG file shows any script")
        stream = io.BytesIO()
        with styled():
            self.figure.savefig(
                stream,
                format=format,
                dpi=160,
                bbox_inches="tight",
                pad_inches=0.12,
                metadata=_UNDATED[format],
            )
        return stream.getvalue()

    def save(self, path: str | Path) -> None:
        """As SVG, PNG or PDF, by the file's ending."""
        write_file(Path(path), self.render(picture_format(path)))

    def _repr_svg_(self) -> str:
        return self.render().decode()

    def _unknown_glyphs(self) -> list[str]:
        from matplotlib.font_manager import findfont, get_font
        from matplotlib.text import Text

        glyphs = get_font(findfont("DejaVu Sans")).get_charmap()
        used = {character for text in self.figure.findobj(Text) for character in text.get_text()}
        return sorted(character for character in used - {"\n"} if ord(character) not in glyphs)


def frame(width: float = 5.6, height: float = 3.8) -> Axes:
    """Axes of this size in inches. The file grows around them, so that no label ever moves them."""
    figure = Figure(figsize=(width, height), dpi=72)
    FigureCanvasAgg(figure)
    return figure.add_axes((0, 0, 1, 1))


def finish(axes: Axes, title: str, notes: Sequence[str]) -> Picture:
    """With the title above all that is drawn, and the notes below it."""
    figure: Any = axes.figure
    box = figure.get_tightbbox()
    width, height = figure.get_size_inches()
    left, columns = box.x0 / width, int(box.width * 16.5)
    if title:
        wrapped = textwrap.fill(printable(title), int(box.width * 10.5), max_lines=3, placeholder="…")
        figure.text(left, (box.y1 + 0.14) / height, wrapped, size=11, weight="bold", va="bottom")
    if notes:
        lines = "\n".join(
            textwrap.fill(printable(note), columns, max_lines=4, placeholder="…") for note in notes
        )
        figure.text(left, (box.y0 - 0.12) / height, lines, size=7.5, color=FAINT, va="top", linespacing=1.4)
    return Picture(figure, tuple(notes))


def look(index: int) -> dict[str, Any]:
    """Seven colours and eight shapes: no two of 56 series are alike, and colour alone tells none apart."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "marker": MARKERS[index % len(MARKERS)],
        "markersize": 4.5,
    }


def legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Beside the axes, where it covers nothing."""
    axes.legend(
        handles, labels, loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0, handlelength=3.4
    )


def short(name: str) -> str:
    text = printable(name)
    return text if len(text) <= _LONGEST_NAME else f"{text[:20]}…{text[-15:]}"


def caption(measure: Measure) -> str:
    return short(measure.label) + (f" ({short(measure.unit)})" if measure.unit else "")


def brief(value: float) -> str:
    """A number in few characters."""
    for size, prefix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e4, "k")):
        if abs(value) >= size:
            return f"{value / (1e3 if prefix == 'k' else size):.3g}{prefix}"
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def logarithmic(axis: Axis, values: Sequence[float]) -> None:
    """A logarithmic scale with plain numbers, and enough of them on a short range."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
    span = max(values) / min(values)
    axis.set_major_locator(LogLocator(subs=(1,) if span > 1000 else (1, 2, 5) if span > 5 else range(1, 10)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: brief(value)))
    axis.set_minor_formatter(NullFormatter())
