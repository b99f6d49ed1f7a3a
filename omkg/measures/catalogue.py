"""Every measure, and what a name stands for. The command line, the docs and the vocabulary all derive from this."""

from collections.abc import Iterable, Iterator, Mapping

from omkg.formats.tabular.spellings import key, meanings, measure_id, split_unit
from omkg.measures.declared import installed_families
from omkg.measures.families.assistance import GAIN, WITH_INPUT
from omkg.measures.families.coherence import LOGICAL
from omkg.measures.families.compliance import COMPLIANCE, f_family
from omkg.measures.families.consensus import PEERS
from omkg.measures.families.curves import BEST_THRESHOLD, CURVE
from omkg.measures.families.efficiency import EFFICIENCY, UNREPORTED, USAGE
from omkg.measures.families.hits import HITS, hits_family
from omkg.measures.families.interaction import INTERACTION
from omkg.measures.families.interoperability import INTEROPERABILITY
from omkg.measures.families.multiplicity import MULTIPLICITY
from omkg.measures.families.relaxed import RELAXED
from omkg.measures.families.reported import REPORTED
from omkg.measures.families.residual import RESIDUAL
from omkg.measures.families.sampling import SAMPLED
from omkg.measures.families.semantic import SEMANTIC
from omkg.measures.families.uncertain import UNCERTAIN
from omkg.measures.families.validation import VALIDATION
from omkg.measures.families.weighted import WEIGHTED
from omkg.measures.family import Family
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import MEASURE_ID, Measure
from omkg.model.names import names
from omkg.model.rows import RESERVED_COLUMNS

FAMILIES = (
    COMPLIANCE,
    WEIGHTED,
    RESIDUAL,
    *LOGICAL,
    *SEMANTIC,
    RELAXED,
    BEST_THRESHOLD,
    CURVE,
    *UNCERTAIN,
    *HITS,
    *VALIDATION,
    *MULTIPLICITY,
    *PEERS,
    *SAMPLED,
    WITH_INPUT,
    GAIN,
    *EFFICIENCY,
    *USAGE,
    *UNREPORTED,
    *INTERACTION,
    INTEROPERABILITY,
    *REPORTED,
)
MEASURES = {measure.id: measure for family in FAMILIES for measure in family.measures}
ALWAYS = ("size", "tp", "fp", "fn", "precision", "recall", "f1")

_FAMILY_OF = {measure.id: family for family in reversed(FAMILIES) for measure in family.measures}
# A count of unreported runs is shown only where a campaign has such runs.
_ALWAYS_BESIDE = {name: each for name, each in MEASURES.items() if _FAMILY_OF[name] not in UNREPORTED}
# Users' own families that were passed to a function in this process, by the id of each measure.
_passed: dict[str, Family] = {}

# Names, and users' own declared measures.
MeasureChoice = str | Family | Iterable[str | Family]


def _built_in(name: str) -> Measure | None:
    if name in MEASURES:
        return MEASURES[name]
    family = f_family(name) or hits_family(name)
    return MEASURES.get(family.id, family.measures[0]) if family else None


def is_built_in(name: str) -> bool:
    return _built_in(name) is not None


def _check_own(family: Family) -> None:
    for name in (family.id, *(measure.id for measure in family.measures if measure not in MEASURES.values())):
        if not MEASURE_ID.fullmatch(name):
            raise OmkgError(f"a measure's id is lower-case letters, digits and `_`, not {name!r}")
        if is_built_in(name) or name in RESERVED_COLUMNS or any(name == other.id for other in FAMILIES):
            raise OmkgError(f"omkg uses the name {name} itself; give your measure another id")


def own_families() -> dict[str, Family]:
    """Users' own families, installed or passed, by the id of each measure."""
    installed = {measure.id: family for family in installed_families() for measure in family.measures}
    return {name: family for name, family in installed.items() if not is_built_in(name)} | _passed


def measure_names(chosen: MeasureChoice) -> tuple[str, ...]:
    """The names of the chosen measures. From now on, this process knows the declared ones by name too."""
    listed = []
    for each in [chosen] if isinstance(chosen, str | Family) or callable(chosen) else chosen:
        if isinstance(each, Family):
            _check_own(each)
            own = [measure.id for measure in each.measures if not is_built_in(measure.id)]
            _passed.update(dict.fromkeys(own, each))
            listed += own
        elif isinstance(each, str):
            listed.append(each)
        else:
            raise OmkgError(
                f"a measure is a name, or a function under `@omkg.declare_measure`; not {each!r:.80}"
            )
    return names(listed)


def lookup(name: str) -> Measure | None:
    """The measure with this id, whatever the letter case."""
    spelt = name.strip().lower().replace("-", "_").replace(" ", "_").replace("+", "_plus")
    if measure := _built_in(spelt):
        return measure
    if family := _passed.get(spelt) or own_families().get(spelt):
        _check_own(family)
        return next(measure for measure in family.measures if measure.id == spelt)
    return None


def meant_by(name: str, stored: Mapping[str, Measure]) -> Iterator[Measure]:
    """The measures that a name may stand for, the likeliest first: by id, or by a usual spelling."""
    bare = split_unit(name)[0]
    for spelt in (name, measure_id(name), *meanings(name), measure_id(bare), *meanings(bare), key(bare)):
        if measure := stored.get(spelt) or lookup(spelt):
            yield measure


def find_measure(name: str, stored: Mapping[str, Measure] = {}) -> Measure:
    """The measure that a name stands for. Of several, one that the stored measures give comes first."""
    first = None
    for measure in meant_by(name, stored):
        if not stored or measure.follows_from(stored):
            return measure
        first = first or measure
    if first is None:
        raise unknown("measure", name, {*stored, *MEASURES, *own_families()})
    return first


def family_of(measure: Measure) -> Family:
    family = _FAMILY_OF.get(measure.id) or f_family(measure.id) or hits_family(measure.id)
    family = family or _passed.get(measure.id) or own_families().get(measure.id)
    if family is None:
        raise unknown("measure", measure.id, MEASURES)
    return family


def resolve(named: Iterable[str], stored: Mapping[str, Measure] | None = None) -> tuple[Measure, ...]:
    """The named measures in order, each once and followed by those that must be shown with it."""
    known = _ALWAYS_BESIDE if stored is None else stored
    measures: dict[str, Measure] = {}
    for name in named:
        measure = find_measure(name, stored or {})
        measures[measure.id] = measure
        measures |= {other: known[other] for other in measure.shown_with if other in known}
    return tuple(measures.values())


def lender_of(measure: Measure, cube: str) -> Family | None:
    """The other family whose cube holds this measure, if the named cube only borrows it as a count."""
    owner = _FAMILY_OF.get(measure.id)
    return owner if owner and cube not in (owner.id, measure.id) else None


def families_of(measures: Iterable[Measure]) -> tuple[Family, ...]:
    """The families of the measures, and then those of any counts that these borrow."""
    asked = {family.id: family for family in map(family_of, measures)}.values()
    lenders = filter(None, (lender_of(measure, family.id) for family in asked for measure in family.measures))
    return tuple({family.id: family for family in (*asked, *lenders)}.values())
