"""Measures that omkg only reads from published tables."""

from omkg.measures.families.compliance import REPORT
from omkg.measures.family import Family
from omkg.model.measure import Measure
from omkg.model.published import RATINGS

PAPER = "Mohammadi and Rezaei (2020)"

REPORTED = tuple(
    Family(measure.id, (measure,))
    for measure in (
        Measure(
            "satisfaction",
            "User satisfaction",
            "benefit",
            definition=f"An ordinal rating: {', '.join(f'{step} {word}' for word, step in RATINGS.items())}.",
            source=f"{REPORT}, 3.2.2",
        ),
        Measure(
            "automatic",
            "Automatic",
            "benefit",
            definition="1 for a system that needs no user's input, 0 for one that depends on it.",
            source=f"{REPORT}, Table 3.2",
            maximum=1,
        ),
        Measure(
            "threshold",
            "Threshold",
            "neutral",
            definition="The confidence below which cells were dropped before scoring.",
            source=f"{REPORT}, Table 6.5",
        ),
        Measure(
            "avg_conservativity_violations",
            "Mean conservativity violations",
            "cost",
            definition="Violations of the conservativity principle, averaged over the test cases.",
            source=f"{PAPER}, Table 3",
        ),
        Measure(
            "avg_consistency_violations",
            "Mean consistency violations",
            "cost",
            definition="Violations of the consistency principle, averaged over the test cases.",
            source=f"{PAPER}, Table 3",
        ),
        Measure(
            "published_ecp",
            "Published ECP",
            "benefit",
            definition="Expert-based collective performance as a publication prints it.",
            source=f"{PAPER}, Eq. 14",
            maximum=1,
        ),
    )
)
