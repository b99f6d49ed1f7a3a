"""What people call the measures in result tables and surveys."""

import re
from unicodedata import normalize

from omkg.formats.tabular.quantities import UNITS

# Spellings, without case or punctuation, and the measures that each may mean, the likeliest first.
_MEANINGS = {
    "p pr prec pre": "precision",
    "r re rec": "recall",
    "f fm fmeas fmeasure fscore fvalue f1m f1measure f1score": "f1",
    "f2measure f2score f2m": "f2",
    "f05 f05measure f05score f05m": "f0_5",
    "rplus recplus residualrecall": "recall_plus",
    "time speed executiontime exectime runningtime totaltime elapsedtime duration walltime": "runtime",
    "totalruntime responsetime": "runtime",
    "memory mem ram memoryusage memoryconsumption maxmemory": "peak_memory",
    "mappings correspondences corresp cells alignmentsize": "size",
    "truepositives": "tp",
    "falsepositives": "fp",
    "falsenegatives": "fn",
    "unsat unsatclasses unsatisfiable": "unsatisfiable_classes",
    "degree incoherencedegree incoherencedegreepercent degreeofincoherence": "unsatisfiability",
    "avgconserviol": "avg_conservativity_violations",
    "avgconsisviol": "avg_consistency_violations",
    "conservativity conservativityviolations": "conservativity_violations avg_conservativity_violations",
    "consistency consistent consist coherence coherency": (
        "coherent unsatisfiable_classes avg_consistency_violations unsatisfiability"
    ),
    "consistencyviolations unsatisfiableclasses": "unsatisfiable_classes avg_consistency_violations",
    "usersatisfaction subjectivesatisfaction": "satisfaction",
    "automation automated": "automatic",
    "acc": "accuracy",
    "youdens youdensindex youdenindex youdensj youdenj": "youden",
    "totaltokens": "tokens",
    "totalcost costusd": "cost",
    "apicalls llmcalls": "calls",
    "ecp": "published_ecp",
}
_BY_SPELLING = {word: tuple(ids.split()) for words, ids in _MEANINGS.items() for word in words.split()}
_UNIT = re.compile(rf"[ _,/]+(?:in[ _])?({'|'.join(UNITS)}|percent)\.?$|\s*(?:in )?(%)$", re.IGNORECASE)


def key(name: str) -> str:
    """A name without case or punctuation. Recall+ stays apart from recall, and ∆-recall too."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", name).replace("+", "plus").replace("∆", "Δ")).casefold()


def meanings(name: str) -> tuple[str, ...]:
    """The ids of the measures that a usual spelling may stand for."""
    return _BY_SPELLING.get(key(name), ())


def split_unit(heading: str) -> tuple[str, str]:
    """`Time (ms)`, `time_ms` and `Time in ms` are all a name and a unit."""
    text = re.sub(r"[↑↓*†‡]", "", normalize("NFKC", heading)).strip()
    if found := re.search(r"[(\[](?:in )?([^()\[\]]*)[)\]]$", text) or _UNIT.search(text):
        unit = (found[1] or found[found.lastindex or 1]).strip().rstrip(".")
        return text[: found.start()].strip() or text, "%" if unit.lower() == "percent" else unit
    return text, ""


def measure_id(name: str) -> str:
    spelt = re.sub("[Δ∆]", "delta ", name).replace("+", " plus")
    return "_".join(
        re.findall(r"[a-z0-9]+", re.sub(r"[\u0300-\u036f]", "", normalize("NFKD", spelt)).lower())
    )
