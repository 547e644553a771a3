"""The bytes that are hashed and signed, and the two digests that guard an edition's numbers."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import rfc8785

# Part of the ledger's published format, so a new field must not be added: every verifier that
# is already in use would then report a fault.
_GUARDED_STRINGS = frozenset(
    {"basis", "bound", "chosen_on", "cohort", "input_basis", "kind", "metric", "operator"}
    | {"relationship", "texts", "claimed_on", "due_on", "tested_on", "figure"}
)


def canonical(value: Any) -> bytes:
    """RFC 8785 JSON: the same value always gives the same bytes."""
    return rfc8785.dumps(value)


def results_sha256(export: Mapping[str, Any]) -> str:
    return sha256(canonical(export["results"])).hexdigest()


def figures_sha256(export: Mapping[str, Any]) -> str:
    """Covers every number, choice and date, but no key or free text, so no redaction moves it."""
    figures = {part: _without_text(export[part]) for part in ("document", "results")}
    return sha256(canonical(figures)).hexdigest()


def _without_text(value: Any, field: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _without_text(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_text(item, field) for item in value]
    return None if isinstance(value, str) and field not in _GUARDED_STRINGS else value
