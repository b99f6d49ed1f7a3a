"""The credal ranking and the outranking as pictures."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import NamedTuple
from unicodedata import east_asian_width

from omkg.formats.files import write_file
from omkg.model.errors import OmkgError
from omkg.ranking.precedence import Edge
from omkg.views.plots.layers import HEIGHT, Layout, Point, lay_out

FORMATS = ("svg", "png", "pdf")
INK, LINE, FILL, PAPER = "#1c2733", "#52657a", "#e8f0f8", "#ffffff"
NAME_SIZE, NOTE_SIZE = 12, 10
LABEL_WIDTH, LABEL_HEIGHT = 36, 13
LONGEST_NAME = 40


class Shape(NamedTuple):
    """A closed outline with a fill, or an open line."""

    points: Sequence[Point]
    fill: str = "none"
    stroke: str = LINE


class Text(NamedTuple):
    centre: Point
    words: str
    size: int


@dataclass(frozen=True)
class Digraph:
    """An edge says how probable it is that the upper node beats the lower."""

    title: str
    # A name, and a note to go under it.
    nodes: tuple[tuple[str, str], ...]
    edges: tuple[Edge, ...]

    def svg(self) -> str:
        """Written directly: it takes milliseconds, and the text can be selected and searched."""
        layout, shapes, texts = self._drawing()
        size = f"{layout.width:.0f}", f"{layout.height:.0f}"
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{size[0]}" height="{size[1]}" '
                f'viewBox="0 0 {" ".join(size)}" font-family="DejaVu Sans, Verdana, sans-serif" '
                'text-anchor="middle">',
                f"<title>{escape(_printable(self.title))}</title>",
                f'<rect width="100%" height="100%" fill="{PAPER}"/>',
                *(
                    f'<{"polyline" if fill == "none" else "polygon"} fill="{fill}" stroke="{stroke}" '
                    f'points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>'
                    for points, fill, stroke in shapes
                ),
                *(
                    f'<text x="{x:.1f}" y="{y + font * 0.35:.1f}" font-size="{font}" fill="{INK}">'
                    f"{escape(words)}</text>"
                    for (x, y), words, font in texts
                ),
                "</svg>\n",
            ]
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def save(self, path: str | Path) -> None:
        """As SVG, PNG or PDF, by the file's ending."""
        write_file(Path(path), self.render(picture_format(path)))

    def render(self, kind: str) -> bytes:
        return self.svg().encode() if kind == "svg" else self._painted(kind)

    def _painted(self, kind: str) -> bytes:
        from matplotlib.figure import Figure
        from matplotlib.patches import Polygon

        layout, shapes, texts = self._drawing()
        figure = Figure(figsize=(layout.width / 72, layout.height / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, layout.width), ylim=(layout.height, 0))
        axes.set_axis_off()
        for points, fill, stroke in shapes:
            axes.add_artist(Polygon(points, closed=fill != "none", facecolor=fill, edgecolor=stroke))
        for (x, y), words, font in texts:
            axes.text(x, y + font * 0.35, words, size=font, color=INK, ha="center", parse_math=False)
        picture = io.BytesIO()
        # A large graph gets fewer dots per inch, so that the bitmap stays within 16,000 pixels a side.
        figure.savefig(picture, format=kind, dpi=min(200, 16_000 * 72 / max(layout.width, layout.height)))
        return picture.getvalue()

    def _drawing(self) -> tuple[Layout, list[Shape], list[Text]]:
        names = [_printable(name) for name, _ in self.nodes]
        names = [name if len(name) <= LONGEST_NAME else f"{name[:24]}…{name[-15:]}" for name in names]
        width = 20 + max(max(map(_width, names)) * NAME_SIZE, *(_width(n) * NOTE_SIZE for _, n in self.nodes))
        layout = lay_out([width] * len(names), self.edges)
        shapes = [shape for route in layout.routes for shape in (Shape(route), _arrowhead(*route[-2:]))]
        texts = []
        for (x, y), name, (_, note) in zip(layout.centres, names, self.nodes, strict=True):
            shapes.append(Shape(_box((x, y), width, HEIGHT), FILL))
            texts += [Text((x, y - 7), name, NAME_SIZE), Text((x, y + 8), note, NOTE_SIZE)]
        for edge, spot in zip(self.edges, _label_spots(layout), strict=True):
            shapes.append(Shape(_box(spot, LABEL_WIDTH - 6, LABEL_HEIGHT), PAPER, "none"))
            texts.append(Text(spot, f"{edge.probability:.2f}", NOTE_SIZE))
        return layout, shapes, texts


def picture_format(path: str | Path) -> str:
    if (kind := Path(path).suffix.lower().lstrip(".")) not in FORMATS:
        raise OmkgError(f"{path}: a graph's file name must end in .svg, .png or .pdf")
    return kind


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", " ", text)


def _width(text: str) -> float:
    """In ems, erring on the wide side."""
    return sum(1 if sign in "MWmw@%" or east_asian_width(sign) in "WF" else 0.68 for sign in text)


def _box(centre: Point, width: float, height: float) -> list[Point]:
    x, y = centre
    return [(x + i * width / 2, y + j * height / 2) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def _arrowhead(start: Point, tip: Point) -> Shape:
    angle = math.atan2(start[1] - tip[1], start[0] - tip[0])
    wings = [
        (tip[0] + 7 * math.cos(angle + turn), tip[1] + 7 * math.sin(angle + turn)) for turn in (-0.4, 0.4)
    ]
    return Shape([tip, *wings], LINE)


def _label_spots(layout: Layout) -> Iterator[Point]:
    """On each edge's first stretch, where the label is clearest of other labels and edges."""
    stretches: dict[float, list[tuple[Point, Point]]] = {}
    for route in layout.routes:
        for start, end in zip(route[::2], route[1::2], strict=True):
            stretches.setdefault(start[1], []).append((start, end))
    taken: dict[float, list[Point]] = {}
    for start, end, *_ in layout.routes:
        labels, others = taken.setdefault(start[1], []), stretches[start[1]]
        clashes = {}
        for share in (0.42, 0.2, 0.64):
            x, y = start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
            covered = sum(abs(x - u) < LABEL_WIDTH and abs(y - v) < LABEL_HEIGHT for u, v in labels)
            crossed = sum(abs(a[0] + share * (b[0] - a[0]) - x) < LABEL_WIDTH / 2 for a, b in others)
            clashes[x, y] = (covered, crossed)
        labels.append(min(clashes, key=clashes.__getitem__))
        yield labels[-1]
