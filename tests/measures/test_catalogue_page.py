"""docs/measures.md lists the catalogue.

To write its table anew: PYTHONPATH=tests python tests/measures/test_catalogue_page.py
"""

from dataclasses import replace

import pytest
from logic import alignment, scores, task
from support import ROOT

from omkg.measures.catalogue import FAMILIES, MEASURES, family_of
from omkg.model.measure import Ratio
from omkg.model.sample import Sample

PAGE = ROOT / "docs" / "measures.md"
HEADING = "## Every measure\n"
HEADER = """
| Measure | Definition | Best | Over cases | Empty A | Needs | Source |
| --- | --- | --- | --- | ---: | --- | --- |
"""
FOUND = alignment("Paper = Article 0.7, Author = Text, Review < Short")


def equipped():
    """A made-up case that has all that any measure needs."""
    reference = "Paper = Article, Person = Human"
    return task(
        reference=reference,
        input=alignment(),
        load_peers=lambda: {"One": alignment(reference), "Two": alignment(reference)},
        load_unaided=lambda _: alignment(),
        sample=Sample("", 1, dict.fromkeys(FOUND.cells, True), {"": frozenset(alignment(reference).cells)}),
    )


def rows():
    case = equipped()
    for measure in MEASURES.values():
        family = family_of(measure)
        value = scores("", case, measure.id, system="Own").values.get(measure.id) if family.compute else None
        fields = (
            f"`{measure.id}`",
            measure.definition.replace("|", "\\|"),
            {"benefit": "high", "cost": "low", "neutral": ""}[measure.direction],
            "pooled" if isinstance(measure.aggregate, Ratio) else measure.aggregate,
            "" if value is None else f"{value:g}" if value in (0, 1) else "*",
            ", ".join(family.needs) if family.compute else "recorded or imported",
            measure.source,
        )
        yield f"| {' | '.join(fields)} |\n"


def test_the_page_lists_the_catalogue():
    assert PAGE.read_text(encoding="utf-8").partition(HEADING)[2] == HEADER + "".join(rows())


@pytest.mark.parametrize(
    "family", [family for family in FAMILIES if family.compute], ids=lambda family: family.id
)
def test_each_family_gives_all_its_measures_within_their_ranges(family):
    # A validator's no, and a source that is known to have no match.
    case, (source, target, _) = equipped(), list(FOUND.cells)[1]
    reference = replace(case.reference, cells={**case.reference.cells, (source, "null", "%"): 1.0})
    found = scores(
        replace(FOUND, cells={**FOUND.cells, (target, source, "not ="): 1.0}),
        replace(case, reference=reference),
        *(m.id for m in family.measures),
        system="Own",
    )
    for measure in family.measures:
        value = found.values[measure.id]
        assert measure.minimum is None or value >= measure.minimum
        assert measure.maximum is None or value <= measure.maximum
        assert not measure.integer or value % 1 == 0
        if isinstance(measure.aggregate, Ratio):
            assert set(measure.aggregate.parts) <= {each.id for each in family.measures}


if __name__ == "__main__":
    PAGE.write_text(
        PAGE.read_text("utf-8").partition(HEADING)[0] + HEADING + HEADER + "".join(rows()), "utf-8"
    )
