"""Matchers' parameter files."""

from typing import Any

from omkg.formats.files import read_text
from omkg.model.errors import FormatError
from omkg.model.track import Document


def read_parameters(document: Document) -> dict[str, Any]:
    """MELT's parameters: a map in JSON or YAML."""
    import json

    text = read_text(document)
    if text.lstrip().startswith("{"):
        read, errors = json.loads, ValueError
    else:
        import yaml

        read, errors = yaml.safe_load, yaml.YAMLError  # type: ignore[assignment]
    try:
        parameters = json.loads(json.dumps(read(text), default=str))
    except (errors, ValueError, TypeError, RecursionError) as error:
        raise FormatError(document.name, f"not valid JSON or YAML: {' '.join(str(error).split())}") from None
    if not isinstance(parameters, dict):
        raise FormatError(document.name, "expected parameters as a map in JSON or YAML")
    return parameters
