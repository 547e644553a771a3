"""The form neither adds to a document nor takes from it."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings

from tests.api.clients import Api
from tests.domain.documents import at, cases, edited
from tests.newsroom import document
from tests.web.drafting.documents import drafts, revisions, saved, typed, with_conditions
from tests.web.drafting.tab import Tab

pytestmark = pytest.mark.django_db

# The form offers no way to give these.
NOT_EXPRESSIBLE = {"a misspelt field", "the detector as its own ground truth"}


def test_saving_any_draft_untouched_makes_no_revision(newsroom, edit):
    @settings(max_examples=30)
    @given(drafts())
    def check(data):
        draft = newsroom.draft(data)
        tab = edit(draft).press("save")
        assert "Nothing had changed" in tab.words
        assert revisions(draft) == 1

    check()


@pytest.mark.parametrize("count", [7, 14, 200])
def test_saving_a_full_record_untouched_leaves_it_published(newsroom, edit, count):
    earlier = newsroom.publish()
    record = newsroom.publish(with_conditions(count) | {"supersedes": earlier.pk})
    edit(record).press("save")
    record.refresh_from_db()
    assert (record.state, record.head.number) == ("published", 1)


def test_a_condition_that_came_without_a_key_is_given_one(newsroom, edit):
    draft = newsroom.draft({"conditions": [{"name": "One"}, {"key": "c4"}]})
    edit(draft).press("save")
    assert saved(draft)["conditions"] == [{"key": "c5", "name": "One"}, {"key": "c4"}]


def through_the_form(data):
    tab = Tab("/calculator")
    conditions = data.get("conditions", [])
    for _ in conditions[1:]:
        tab.press("add:/conditions")
    if not conditions:
        tab.press("remove:/conditions/0")
    for index, condition in enumerate(conditions):
        for name in ("unresolved", "length_bands", "control_kinds"):
            for _ in condition.get(name, [])[1:]:
                tab.press(f"add:/conditions/{index}/{name}")
    answers = {name: value for name, value in typed("", data).items() if value}
    # The keys are set first, since they are what the list of baselines offers.
    tab.fill({name: value for name, value in answers.items() if name.endswith("/key")})
    tab.press("calculate")
    for name in ("/input_basis", "/threshold/chosen_on"):
        answers[name] = answers.get(name, "").lower()
    tab.fill(answers).press("calculate")
    if tab.status == 422:
        problems = tab.response.context["form"].problems
        for problem in problems:
            assert problem.detail in tab.said_beside(problem.pointer)
            assert tab.is_in_sight(problem.pointer)
        return sorted((each.pointer, each.code, each.detail) for each in problems)
    export = tab.press("json").response.json()
    return export["document"], export["results"]


def through_the_api(data):
    answer = Api().post("calculate", data).json()
    if "errors" in answer:
        return sorted((each["pointer"], each["code"], each["detail"]) for each in answer["errors"])
    return answer["document"], answer["results"]


def through_the_command(data, folder):
    (folder / "document.json").write_text(json.dumps(data))
    output = StringIO()
    try:
        call_command("calculate", folder / "document.json", stdout=output)
    except CommandError as error:
        return sorted(str(error).splitlines()[1:])
    export = json.loads(output.getvalue())
    return export["document"], export["results"]


@pytest.mark.parametrize("case", cases("calculations"))
def test_worked_cases_give_the_same_export_by_form_api_and_command(case, tmp_path):
    data = case["document"]
    assert through_the_form(data) == through_the_api(data) == through_the_command(data, tmp_path)


@pytest.mark.parametrize("case", cases("accepted"))
def test_untidy_input_gives_the_same_document_by_form_api_and_command(case, tmp_path):
    data = edited(case["set"])
    stored, results = through_the_form(data)
    assert (stored, results) == through_the_api(data) == through_the_command(data, tmp_path)
    assert {pointer: at(stored, pointer) for pointer in case["stored_as"]} == case["stored_as"]


@pytest.mark.parametrize("case", [c for c in cases("refusals") if c.id not in NOT_EXPRESSIBLE])
def test_bad_input_gives_the_same_errors_by_form_api_and_command(case, tmp_path):
    data = edited(case["set"], document())
    if "/conditions/0/paired/baseline" in case["set"]:
        tab = Tab("/calculator?scenario").press("add:/conditions")
        tab.fill({"/conditions/0/paired/baseline": "c1"}).press("remove:/conditions/1")
        found = tab.press("calculate").response.context["form"].problems
        errors = [(each.pointer, each.code, each.detail) for each in found]
    else:
        errors = through_the_form(data)
    assert (case["pointer"], case["code"]) in [error[:2] for error in errors]
    assert errors == through_the_api(data)
    assert sorted(f"{at}: {detail}" for at, _, detail in errors) == through_the_command(
        data, tmp_path
    )
