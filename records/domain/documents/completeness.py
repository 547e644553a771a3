"""Which fields a document lacks, to be calculated or to be published.

A field whose value was refused is None. It has a problem already, so it is not also missing.
"""

from collections.abc import Mapping
from typing import Any

from records.domain.documents.declaration import Field, Need
from records.domain.documents.document import DOCUMENT
from records.domain.input.fields import Holds
from records.domain.problems import Problem


def missing(document: Mapping[str, Any], *, need: Need = Need.PUBLISH) -> list[Problem]:
    problems = []
    if need is not Need.DRAFT:
        problems += _absent(document, Need.CALCULATE)
    if need is Need.PUBLISH:
        problems += missing_context(document)
    return problems


def missing_context(document: Mapping[str, Any]) -> list[Problem]:
    return _absent(document, Need.PUBLISH)


def _absent(document: Mapping[str, Any], need: Need) -> list[Problem]:
    return [
        Problem(f"{pointer}/{field.name}", "required", _advice(field))
        for group, pointer, values in DOCUMENT.groups(document)
        for field in group.parts
        if field.about.need is need and field.name not in values and field.about.when(values)
        # An absent group is reported by its fields.
        if field.is_list or not field.parts
    ]


def _advice(field: Field) -> str:
    if field.about.if_missing:
        return field.about.if_missing
    if field.holds is Holds.COUNT:
        return "Give this count. Blank is not zero: enter 0 if there were none."
    if field.may_be_undisclosed:
        return "Fill this in, or mark it as undisclosed if the evaluator did not say."
    return "Fill this in."
