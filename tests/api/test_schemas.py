import json

from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from records.api import openapi, urls
from records.models import Export
from records.services import notices, redaction
from tests.newsroom import document


def validator(public, name):
    schema = public.get(f"{name}.schema.json").json()
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)


def test_the_openapi_is_valid_and_covers_every_route(public, capsys):
    openapi.document.cache_clear()
    generated = openapi.document()

    validate_schema(generated)
    assert capsys.readouterr().err == ""
    assert public.get("schema").json() == generated
    assert generated["openapi"] == "3.1.0"
    assert len(generated["paths"]) == len(urls.urlpatterns)
    tags = {tag["name"] for tag in generated["tags"]}
    for operation in (each for path in generated["paths"].values() for each in path.values()):
        assert operation["description"] and set(operation["tags"]) <= tags, operation["summary"]


def test_every_kind_of_export_is_valid_against_the_published_schema(newsroom, public):
    measured = document("kgw", sources=["anthropic-text-watermark"], prevalence=0.01)
    measured |= {"reported_in": "https://example.org/abcd", "title": "abcd" * 50}
    record = newsroom.publish(measured)
    newsroom.correct(record, measured | {"conditions": measured["conditions"][:1]})
    newsroom.publish(document("kgw", supersedes=record.pk, generator="undisclosed"))
    newsroom.review_source("anthropic-text-watermark", "unavailable")
    newsroom.work()
    newsroom.act(notices.add_note, record, text="The vendor disputes this.")
    exports = [bytes(body) for body in Export.objects.values_list("body", flat=True)]
    newsroom.act(redaction.redact_evaluation, record, text="abcd", reason="A name.")
    newsroom.act(notices.withdraw, record, reason="Replaced.")
    exports += [bytes(each.body) for each in Export.objects.exclude(body=None)]
    exports.append(public.post("calculate", document()).content)

    schema = validator(public, "export")
    for export in exports:
        schema.validate(json.loads(export))
    assert {entry["action"] for entry in newsroom.entries()} == {
        "published",
        "corrected",
        "regenerated",
        "redacted",
        "withdrawn",
    }
    assert not schema.is_valid(json.loads(exports[0]) | {"results": [{"key": "edited"}]})


def test_the_document_schema_takes_the_examples_and_not_a_negative_count(public):
    schema = validator(public, "document")

    schema.validate(document())
    schema.validate(document("kgw"))
    assert not schema.is_valid(document(changes={"/conditions/0/counts/fp": -1}))
