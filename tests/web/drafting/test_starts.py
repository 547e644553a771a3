import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from records.models import Evaluation
from tests.newsroom import document
from tests.web.drafting.documents import saved, tallied
from tests.web.drafting.tab import Tab

IMPORT = "/desk/evaluations/import"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_draft_starts_from_a_file(reporter, encoding):
    data = document("kgw", title="Résumé")
    file = SimpleUploadedFile("a.json", json.dumps(data, ensure_ascii=False).encode(encoding))
    response = reporter.post(IMPORT, {"file": file})
    draft = Evaluation.objects.get()
    assert response.url == f"/desk/evaluations/{draft.pk}/edit"
    assert saved(draft) == data


def test_a_draft_starts_from_a_pasted_export(newsroom):
    export = newsroom.export(newsroom.publish(tallied()))
    tab = Tab(IMPORT, newsroom.reporter).fill({"text": json.dumps(export, indent=2)})
    assert saved(tab.press("Start the draft")) == tallied()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Choose a file or paste the JSON"),
        ('{\n"title": "A",\n}', "not valid JSON at line 2, column 13. Illegal trailing comma"),
        ("[1]", "Give this as a JSON object"),
        ('{"conditions": [{"counts": {"tp": -1}}]}', "at /conditions/0/counts/tp: Give a whole"),
        ('{"titel": "A"}', "at /titel: There is no such field"),
    ],
)
def test_json_that_cannot_be_read_is_explained_and_kept(newsroom, text, message):
    tab = Tab(IMPORT, newsroom.reporter).fill({"text": text}).press("Start the draft")
    assert tab.status == 422
    assert message in tab.words
    assert tab["text"].replace("\r", "") == text
    assert not Evaluation.objects.exists()


def test_a_copy_is_a_new_draft_of_the_same_document(newsroom):
    original = newsroom.publish(tallied())
    tab = Tab(f"/desk/evaluations/{original.pk}/copy", newsroom.editor).press("Make the copy")
    assert original.pk not in tab.address
    assert saved(tab) == tallied()


def test_a_rerun_keeps_the_context_but_no_result(newsroom):
    original = newsroom.publish(tallied())
    tab = Tab(f"/desk/evaluations/{original.pk}/copy", newsroom.reporter)
    for box in tab.inputs[1:]:
        box.attributes |= {"checked": None, "value": "on"}
    rerun = saved(tab.press("Make the copy"))
    assert (rerun["supersedes"], rerun["detector"]) == (original.pk, tallied()["detector"])
    assert "tested_on" not in rerun
    assert rerun["conditions"][2]["paired"] == {"baseline": "baseline"}
    assert not {"counts", "unresolved", "evidence"} & rerun["conditions"][2].keys()


def test_an_example_becomes_a_draft_only_by_post(reporter):
    assert reporter.get("/desk/examples/kgw").status_code == 405
    assert reporter.post("/desk/examples/other").status_code == 404
    reporter.post("/desk/examples/kgw")
    assert saved(Evaluation.objects.get()) == document("kgw")


def test_staff_carry_the_calculator_into_a_draft_even_unfinished(newsroom):
    tab = Tab("/calculator?scenario", newsroom.reporter).fill({"/prevalence": "1%"}).press("carry")
    assert (tab.address, tab["/prevalence"]) == ("/desk/evaluations/new", "1%")
    assert not Evaluation.objects.exists()
    assert saved(tab.fill({"/prevalence": "0.01"}).press("save")) == document()
