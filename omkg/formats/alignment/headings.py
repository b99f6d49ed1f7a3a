"""What the heading of a column, or the key of a record, suggests that it holds."""

import re
from typing import Literal

from omkg.formats.tabular.sheets import heading

Side = Literal["source", "target"]
SIDES: tuple[Side, ...] = ("source", "target")


def _spelt(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SIDE_WORDS: dict[Side, tuple[str, str]] = {
    "source": ("source|src|subject|left|from", "1"),
    "target": ("target|tgt|trg|object|right|to", "2"),
}
_ENTITY = "(?:entity|class|concept|term)?(?:iri|uri|url|id|curie)?"
_ENTITIES = {
    side: re.compile(rf"(?:{names}){_ENTITY}|(?:entity|class|concept|iri|uri|id|e){digit}")
    for side, (names, digit) in _SIDE_WORDS.items()
}
_LABELS = {
    side: re.compile(rf"(?:{names}|entity{digit})(?:entity|class)?(?:label|name)|(?:label|name){digit}")
    for side, (names, digit) in _SIDE_WORDS.items()
}
_LISTED_TARGETS = _spelt("targetcands targetcandidates targets")
_RELATIONS = _spelt("relation rel predicate predicateid relationship relationtype")
_CONFIDENCES = _spelt(
    "confidence conf score measure similarity sim strength probability prob proba value scorecands scores"
)
_CONFIDENCE_WORDS = _spelt("confidence conf score similarity sim probability prob proba cosine likelihood")
_DECISION_WORDS = _spelt(
    "prediction predicted predict pred decision answer verdict judgement judgment accept accepted approved "
    "match matched matches ismatch keep kept selected equivalent same response oracle"
)
# These decide if they hold yes and no, but as often hold something else.
_OPEN_WORDS = _spelt("value result output status valid llm")
# Only these may stand beside a word that decides. Any other may turn it round, as in `bad_match`.
_NEUTRAL_WORDS = re.compile(
    r"is|are|was|an?|the|by|y|final|binary|bool|flag|says?|said|human|author|curator|expert|ai|model|system"
    r"|matcher|judge|validator|(gpt|gemini|claude|llama|mistral|qwen|deepseek)\w*|\d\w*"
)
_REJECTION_WORDS = _spelt("reject rejected denied discard discarded negated mismatch")
# With one of these, a column may be the right answer, the opposite, or another aspect of the match.
_DOUBT_WORDS = _spelt(
    "gold truth true reference ref correct expected actual not no non exact lexical string label name type "
    "kind count number num min max threshold source target src tgt distance loss error"
)
_REMARK_WORDS = _spelt(
    "comment comments note notes reason reasoning explanation rationale justification description definition "
    "date time timestamp latency seconds tokens cost author"
)
_COUNTERS = _spelt("id index idx row qid unnamed0")
_GROUPS = _spelt("system matcher model llm prompt run repeat test testcase case task track dataset split")


def words(title: str) -> frozenset[str]:
    """The words of `isMatch`, `is_match` or `Is match?`."""
    return frozenset(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title[:200]).casefold()))


def side_of(title: str) -> Side | None:
    spelt = heading(title[:200])
    if spelt in _LISTED_TARGETS:
        return "target"
    return next((side for side, pattern in _ENTITIES.items() if pattern.fullmatch(spelt)), None)


def label_side_of(title: str) -> Side | None:
    return next((side for side, pattern in _LABELS.items() if pattern.fullmatch(heading(title))), None)


def is_candidates(title: str) -> bool:
    return heading(title) in ("tgtcandidates", "ranking", "rankedcandidates")


def is_pool(title: str) -> bool:
    """Whether the column lists candidates that need not be in any order."""
    return heading(title) in ("candidates", "pool")


def is_question(title: str) -> bool:
    return heading(title) in ("qid", "queryid", "questionid")


def is_answer(title: str) -> bool:
    return heading(title) in ("answer", "gold", "truth")


def is_relation(title: str) -> bool:
    return heading(title) in _RELATIONS


def confidence_rank(title: str) -> int:
    """How surely a column of numbers is the confidence, from 0 for not at all."""
    spelt = heading(title)
    if spelt in _CONFIDENCES or spelt == "confidencescore":
        return 3 if spelt.startswith("conf") else 1 if spelt == "value" else 2
    return int(_says(title, _CONFIDENCE_WORDS))


def is_decision(title: str) -> bool:
    return _says(title, _DECISION_WORDS)


def may_be_decision(title: str) -> bool:
    return _says(title, _DECISION_WORDS | _OPEN_WORDS)


def is_rejection(title: str) -> bool:
    return _says(title, _REJECTION_WORDS)


def is_plain(title: str) -> bool:
    """Whether no word of a decision's heading could change what yes means."""
    others = words(title) - _DECISION_WORDS - _OPEN_WORDS
    rejecting = others & _REJECTION_WORDS
    return len(rejecting) < 2 and all(map(_NEUTRAL_WORDS.fullmatch, others - rejecting))


def is_remark(title: str) -> bool:
    """Whether the column is about a cell without being part of it, as a comment or a count of tokens is."""
    return not words(title).isdisjoint(_REMARK_WORDS)


def is_counter(title: str) -> bool:
    return heading(title) in _COUNTERS


def is_group(title: str) -> bool:
    """Whether the column says which of several alignments a row is from."""
    return heading(title).removesuffix("name") in _GROUPS


def _says(title: str, wanted: frozenset[str]) -> bool:
    found = words(title)
    return not found.isdisjoint(wanted) and found.isdisjoint(_DOUBT_WORDS)
