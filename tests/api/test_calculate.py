import io
import json

import pytest
from django.core.management import call_command

from tests.api.clients import Api, errors
from tests.newsroom import document

MB = 2**20


@pytest.fixture
def export(db):
    """Over 1 MB, from a document that is under it."""
    [usual] = document()["conditions"]
    texts = {"operation": "é" * 1200, "software": "é" * 1200}
    conditions = [usual | texts | {"key": f"c{number}"} for number in range(200)]
    body = json.dumps(document(conditions=conditions[:190]), ensure_ascii=False).encode()
    answer = Api().client.post("/api/v1/calculate", body, "application/json")
    assert answer.status_code == 200, answer.content[:500]
    assert len(body) < MB < len(answer.content)
    return answer.content


def test_an_export_over_1_mb_is_calculated_again(export):
    again = Api().client.post("/api/v1/calculate", export, "application/json")

    assert again.json()["results"] == json.loads(export)["results"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_takes_it_too(export, encoding, tmp_path):
    file, output = tmp_path / "export.json", io.StringIO()
    file.write_text(export.decode(), encoding)

    call_command("calculate", str(file), stdout=output)

    assert json.loads(output.getvalue())["results"] == json.loads(export)["results"]


@pytest.mark.parametrize(
    ("start", "megabytes", "end", "limit"),
    [
        (b'{"title": "', 1, b'"}', "1 MB"),
        (b'{"document": {}, "notes": "', 1, b"", "1 MB"),
        (b'{"document": {"title": "', 3, b'"}}', "3 MB"),
        (b'{"document": {}, "notes": "', 32, b'"}', "32 MB"),
    ],
)
def test_anything_else_that_is_large_is_told_its_limit(start, megabytes, end, limit):
    answer = Api().post("calculate", start + b"a" * megabytes * MB + end)

    assert answer.status_code == 413
    assert limit in answer.json()["detail"]


def test_the_document_of_a_large_export_is_checked_as_strictly():
    body = b'{"document": {"title": "a", "title": "b"}, "notes": "%s"}' % (b"a" * MB)

    assert [code for _, code in errors(Api().post("calculate", body))] == ["invalid"]
