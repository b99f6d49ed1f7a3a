from itertools import combinations

import numpy as np
import pytest
from lxml import etree

from omkg.model.errors import OmkgError
from omkg.ranking.precedence import Edge, reduced
from omkg.views.plots.digraph import Digraph
from omkg.views.plots.layers import HEIGHT, lay_out

ODD = "<b>&$\\frac{$"
GRAPH = Digraph("T <1>", (("AML", "0.98"), (ODD, "0.90"), ("x\x00y", "")), (Edge(0, 1, 0.804), Edge(0, 2, 1)))


def test_svg_keeps_names_as_text_and_labels_each_edge():
    root = etree.fromstring(GRAPH.svg())
    assert [text.text for text in root.iter("{*}text")] == [
        "AML",
        "0.98",
        ODD,
        "0.90",
        "x y",
        None,
        "0.80",
        "1.00",
    ]
    assert len(root.findall("{*}polyline")) == 2


@pytest.mark.parametrize(("name", "start"), [("g.svg", b"<svg"), ("g.PNG", b"\x89PNG"), ("g.pdf", b"%PDF")])
def test_the_ending_picks_the_format(tmp_path, name, start):
    GRAPH.save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(OmkgError, match=r"must end in \.svg"):
        GRAPH.save(tmp_path / "g.doc")


@pytest.mark.parametrize("seed", range(5))
def test_boxes_stay_apart_and_edges_run_down_past_them(seed):
    edges = reduced(np.triu(np.random.default_rng(seed).random((12, 12)), 1).tolist(), 0.7)
    layout = lay_out([80] * 12, edges)
    for (x, y), (u, v) in combinations(layout.centres, 2):
        assert abs(x - u) > 80 or abs(y - v) > HEIGHT
    assert all(40 < x < layout.width - 40 and 0 < y < layout.height for x, y in layout.centres)
    for route in layout.routes:
        assert [y for _, y in route] == sorted(y for _, y in route)
        for x, y in route[1:-1]:
            assert not any(abs(x - u) <= 40 and abs(y - v) <= HEIGHT for u, v in layout.centres)
