"""The JSON Schemas of the document and the export."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from records.domain.documents.document import Document
from records.domain.exports.formats import Export


def document_schema() -> dict[str, Any]:
    return _schema(Document, "validation")


def export_schema() -> dict[str, Any]:
    return _schema(Export, "serialization")


def _schema(shape: type, mode: JsonSchemaMode) -> dict[str, Any]:
    schema = TypeAdapter(shape).json_schema(mode=mode)
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema}
