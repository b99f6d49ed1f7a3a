"""SSSOM's slots, its built-in prefixes, and the RDF properties that stand for its slots."""

from omkg.formats.tabular.sheets import heading
from omkg.model.namespaces import DCTERMS, OMKG, OWL, RDF, RDFS, SKOS, SSSOM, XSD

BUILT_IN = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "xsd": XSD,
    "sssom": SSSOM,
    "linkml": "https://w3id.org/linkml/",
    "semapv": "https://w3id.org/semapv/vocab/",
}
NO_TERM = SSSOM + "NoTermFound"
# Relations that have no predicate anywhere else, such as `?`.
OWN_RELATION = OMKG + "relation-"
REQUIRED = ("subject_id", "predicate_id", "object_id")

_OF_A_SIDE = "label category type source source_version match_field preprocessing"
_OTHERS = (
    "record_id predicate_label predicate_type mapping_justification match_type match_string license other "
    "comment author_id author_label reviewer_id reviewer_label reviewer_agreement review_date creator_id "
    "creator_label mapping_provider mapping_source mapping_cardinality cardinality_scope mapping_tool "
    "mapping_tool_id mapping_tool_version mapping_date publication_date curation_rule curation_rule_text "
    "similarity_measure semantic_similarity_measure see_also issue_tracker_item mapping_set_id"
)
# The slots that describe a mapping, and bear on no score.
DESCRIBING = (
    *(f"{side}_{slot}" for side in ("subject", "object") for slot in _OF_A_SIDE.split()),
    *_OTHERS.split(),
)
_SCORED = (*REQUIRED, "predicate_modifier", "confidence", "similarity_score", "semantic_similarity_score")
_BY_HEADING = {heading(slot): slot for slot in (*DESCRIBING, *_SCORED)}

_PAV = "http://purl.org/pav/"
# Any other slot's property is its name in SSSOM's namespace.
_PROPERTIES = {
    "subject_id": OWL + "annotatedSource",
    "predicate_id": OWL + "annotatedProperty",
    "object_id": OWL + "annotatedTarget",
    "author_id": _PAV + "authoredBy",
    "creator_id": DCTERMS + "creator",
    "license": DCTERMS + "license",
    "mapping_date": DCTERMS + "created",
    "publication_date": DCTERMS + "issued",
    "mapping_set_title": DCTERMS + "title",
    "mapping_set_description": DCTERMS + "description",
    "mapping_set_version": OWL + "versionInfo",
    "comment": RDFS + "comment",
    "see_also": RDFS + "seeAlso",
}
_SLOTS = {iri: slot for slot, iri in _PROPERTIES.items()}


def slot_named(title: str) -> str:
    """The slot in its standard spelling, or any other heading as it is."""
    return _BY_HEADING.get(heading(title), title.strip())


def property_of(slot: str) -> str:
    return _PROPERTIES.get(slot, SSSOM + slot)


def slot_of(iri: str) -> str | None:
    return iri.removeprefix(SSSOM) if iri.startswith(SSSOM) else _SLOTS.get(iri)


def holds_references(slot: str) -> bool:
    """Whether the slot's values are CURIEs."""
    endings = (
        "_id",
        "_source",
        "_justification",
        "_match_field",
        "_preprocessing",
        "_rule",
        "_item",
        "_measure",
    )
    return slot.endswith(endings)
