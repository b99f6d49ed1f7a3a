"""The two engines for SHACL Core: `shacl`, and pyshifty where that has no wheel, as on Linux for ARM."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

from omkg.model.namespaces import compact


@dataclass(frozen=True)
class Violation:
    node: str
    rule: str
    message: str

    def __str__(self) -> str:
        return f"{self.node} breaks {self.rule}: {self.message}"


# Gives the violations in a piece of Turtle.
Validator = Callable[[str], list[Violation]]


def installed_validator(shapes: str) -> Validator:
    return shacl_validator(shapes) if find_spec("shacl") else shifty_validator(shapes)


def shacl_validator(shapes: str) -> Validator:
    import shacl

    compiled = shacl.Shapes.from_turtle(shapes)
    return lambda turtle: [
        Violation(
            result.focus_node,
            _short(result.root_shape),
            f"{_short(result.path)} fails {result.component.removesuffix('ConstraintComponent')}"
            + (f" with {result.value}" if result.value else "")
            + (f" ({result.message})" if result.message else ""),
        )
        for result in compiled.validate_turtle(turtle).results
    ]


def shifty_validator(shapes: str) -> Validator:
    import shifty

    compiled = shifty.PreparedValidator(shapes.encode())

    def validate(turtle: str) -> list[Violation]:
        data = turtle.encode(errors="replace")
        result = compiled.validate_algebra(data, graph_mode="data", infer=False, on_unsupported="error")
        return [
            Violation(
                found.focus_node, _short(found.shape_name), f"{_short(reason.path)} fails: {reason.message}"
            )
            for found in result.violations
            for reason in found.reasons
        ]

    return validate


def _short(iri: str | None) -> str:
    return compact((iri or "").strip("<>"))
