import csv
import io

import pytest
from django.db import connection
from django.utils import timezone

from records.domain.documents.validation import Need
from records.models import Edition, triggers
from records.selectors import plans, records
from records.services import demo, documents, installation, notices, redaction
from records.services.verification import inside, outside
from tests.domain.documents import as_planned, edited
from tests.newsroom import document, refusal

UPDATE = {"kind": "update", "reason": "More is known."}


def codes(export):
    return {each["code"] for each in export["cautions"]}


def tables_holding(text):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            cells = (cell for row in cursor.fetchall() for cell in row)
            shown = (bytes(cell) if isinstance(cell, memoryview) else cell for cell in cells)
            found |= {table for cell in shown if text in repr(cell).lower()}
    return found


@pytest.fixture
def plan(newsroom):
    return newsroom.publish(document("plan"))


def test_programs_see_claims_and_plans_only_when_they_ask(newsroom, client):
    test = newsroom.publish(document("kgw"))
    before = client.get("/api/v1/dataset.csv").getvalue()
    claim = newsroom.publish(document("claim", {"/claims/1/of": 500}))
    plan = newsroom.publish(document("plan"))

    def listed(query):
        return [each["id"] for each in client.get(f"/api/v1/records?{query}").json()["results"]]

    assert listed("") == listed("limit=1") == listed("kind=translation") == [test.pk]
    assert listed("input_basis=claimed&kind=translation&q=survives") == [claim.pk]
    assert listed("input_basis=planned") == [plan.pk]
    assert client.get("/api/v1/dataset.csv").getvalue() == before
    assert client.get("/api/v1/dataset.jsonl").getvalue() == records.current(test.pk).body + b"\n"

    table = client.get("/api/v1/dataset.csv?input_basis=claimed").getvalue()
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    assert [row["claim_figure"] for row in rows] == ["", "0.862", "0.060", "0.769"]
    assert [row["possible_count_low"] for row in rows] == ["", "431", "", ""]
    assert not {"tp", "detection_rate"} & rows[0].keys()
    assert b"planned_controls" in client.get(f"/api/v1/records/{plan.pk}.csv").getvalue()


def test_the_api_calculates_a_claim_and_points_to_a_bad_figure(db, client):
    def calculate(figure):
        data = document("claim", {"/claims/1/figure": figure, "/claims/1/of": 500})
        return client.post("/api/v1/calculate", data, "application/json")

    assert calculate("98%").json()["claim_checks"][1]["possible_counts"] == [488, 492]
    refused = calculate("1e-999999")
    assert refused.status_code == 422
    assert [each["pointer"] for each in refused.json()["errors"]] == ["/claims/1/figure"]


def test_the_demo_has_a_claim_that_credits_its_source_and_a_plan(db):
    installation.install()
    demo.seed()
    [claim], [_] = (list(records.every({"input_basis": each})) for each in ("claimed", "planned"))
    assert claim.export["document"]["reported_in"] == "https://github.com/zwhe99/X-SIR"


def test_changing_a_figure_is_a_correction_and_an_answer_is_an_update(newsroom):
    claim = newsroom.publish(document("claim"))
    newsroom.save(claim, document("claim", {"/claims/2/figure": "0.06"}))
    assert refusal(newsroom.submit, claim, UPDATE) == {("/correction/kind", "must_be_correction")}
    newsroom.correct(claim, document("claim", {"/claims/2/of": 30}), UPDATE)
    assert newsroom.export(claim)["claim_checks"][2] == {"key": "german", "possible_counts": []}
    assert len({entry["figures_sha256"] for entry in newsroom.entries()}) == 2


@pytest.mark.parametrize(
    ("was", "becomes"), [("claim", "kgw"), ("kgw", "claim"), ("plan", "claim"), ("plan", "kgw")]
)
def test_a_published_record_stays_a_claim_a_plan_or_counts(newsroom, was, becomes):
    record = newsroom.publish(document(was))
    assert refusal(newsroom.save, record, document(becomes)) == {("/input_basis", "invalid")}


@pytest.mark.parametrize("name", ["claim", "plan"])
def test_counts_can_supersede_what_has_none_but_not_the_reverse(newsroom, name):
    earlier = newsroom.publish(document(name))
    follows = {"follows_plan": earlier.pk} if name == "plan" else {}
    test = newsroom.publish(document("kgw", supersedes=earlier.pk, **follows))
    assert newsroom.export(earlier)["superseded_by"] == test.pk
    refused = refusal(newsroom.draft, document(name, supersedes=test.pk))
    assert refused == {("/supersedes", "invalid")}


def test_superseding_a_plan_hides_no_departure(newsroom, plan):
    other = newsroom.publish(document("plan"))
    for data in (as_planned(), as_planned(follows_plan=other.pk), document("claim")):
        refused = refusal(newsroom.draft, data | {"supersedes": plan.pk})
        assert refused == {("/supersedes", "invalid")}
    replacement = newsroom.publish(document("plan", supersedes=plan.pk))
    assert newsroom.export(plan)["superseded_by"] == replacement.pk


def test_amending_a_plan_hides_no_departure(newsroom, plan):
    published_at = newsroom.export(plan)["published_at"]
    newsroom.correct(plan, document("plan", {"/threshold/value": 2}))
    data = edited({"/threshold/value": 2}, as_planned(follows_plan=plan.pk, tested_on="2025"))
    export = newsroom.export(newsroom.publish(data))
    assert export["version"] == "1.1.0"
    assert export["plan"] == {
        "record": plan.pk,
        "published_at": published_at,
        "departures": [{"pointer": "/threshold/value", "before": 3, "after": 2}],
    }
    assert {"departs_from_plan", "tested_before_plan"} <= codes(export)


def test_a_test_follows_only_a_plan_that_was_published_before_it(newsroom):
    test = newsroom.publish(as_planned())
    later, unpublished = newsroom.publish(document("plan")), newsroom.draft(document("plan"))
    for target in (later.pk, unpublished.pk, test.pk, "nothing"):
        refused = refusal(newsroom.save, test, as_planned(follows_plan=target))
        assert refused == {("/follows_plan", "invalid")}


def test_dropping_the_link_is_a_correction(newsroom, plan):
    test = newsroom.publish(as_planned(follows_plan=plan.pk))
    assert not {"departs_from_plan", "tested_before_plan"} & codes(newsroom.export(test))
    newsroom.save(test, as_planned())
    assert refusal(newsroom.submit, test, UPDATE) == {("/correction/kind", "must_be_correction")}


def test_a_plan_is_overdue_while_no_result_stands(newsroom):
    newsroom.publish(document("plan", due_on="2999"))
    late = newsroom.overdue_plan()
    assert plans.overdue() == [late]
    test = newsroom.publish(as_planned(follows_plan=late.pk))
    assert plans.overdue() == []
    newsroom.act(notices.withdraw, test, reason="The wrong key was used.")
    assert plans.overdue() == [late]
    newsroom.act(notices.withdraw, late, reason="The test was called off.")
    assert plans.overdue() == []


def test_a_plan_cannot_start_overdue_but_an_overdue_one_can_be_corrected(newsroom):
    late = newsroom.draft(document("plan", due_on="2020-06"))
    assert refusal(newsroom.submit, late) == {("/due_on", "out_of_range")}
    assert newsroom.publish(document("plan", due_on=timezone.localdate().isoformat())).edition
    corrected = document("plan", due_on="2020-06", title="A better title")
    assert newsroom.correct(newsroom.overdue_plan(), corrected).live.number == 2


@pytest.mark.parametrize("due_on", ["soon", 2020, ["2020"], None])
def test_a_due_date_that_cannot_be_read_is_one_problem(newsroom, due_on):
    data = document("plan", due_on=due_on)
    assert len(refusal(documents.accept, data, need=Need.PUBLISH)) == 1


def test_redacting_a_plan_reaches_the_departures_in_every_edition(newsroom):
    marked = {"/population/domain": "Zelda's mail", "/planned_conditions/2/key": "by-zelda"}
    plan = newsroom.publish(document("plan", marked))
    test = newsroom.publish(as_planned(follows_plan=plan.pk))
    newsroom.correct(test, as_planned(follows_plan=plan.pk, title="A better title"))

    newsroom.act(redaction.redact_evaluation, plan, text="Zelda", reason="A name.")

    assert tables_holding("zelda") == set()
    for number in (1, 2):
        export = records.edition(test.pk, number).export
        assert export["plan"]["departures"][0]["before"] == "[redacted]'s mail"
        assert export["redactions"][0]["reason"] == "A name."
    assert inside.verify().faults == []


def test_redacting_a_test_reaches_its_own_departures(newsroom, plan):
    marked = {"/population/domain": "Zelda's mail", "/conditions/2/key": "by-zelda"}
    test = newsroom.publish(edited(marked, as_planned(follows_plan=plan.pk)))
    newsroom.act(redaction.redact_evaluation, test, text="Zelda", reason="A name.")
    assert tables_holding("zelda") == set()
    assert inside.verify().faults == []


@pytest.mark.parametrize("redacted", [["plan"], ["test"], ["plan", "test"]])
def test_redacting_what_a_plan_and_its_test_share_makes_no_departure(newsroom, redacted):
    def marked(conditions):
        return {
            "/population/domain": "Zelda's mail",
            f"/{conditions}/1/key": "for-zelda",
            f"/{conditions}/2/key": "by-zelda",
            f"/{conditions}/2/name": "Cut by Zelda",
            f"/{conditions}/2/operation": "Zelda cut it",
        }

    plan = newsroom.publish(document("plan", marked("planned_conditions")))
    data = edited(marked("conditions"), as_planned(follows_plan=plan.pk))
    # In another order, so that the two records number their redacted keys differently.
    data["conditions"].reverse()
    test = newsroom.publish(data)
    for name in redacted:
        record = {"plan": plan, "test": test}[name]
        newsroom.act(redaction.redact_evaluation, record, text="Zelda", reason="A name.")

    def departures_after(changes):
        newsroom.correct(test, edited(changes, newsroom.export(test)["document"]))
        return [each["pointer"] for each in newsroom.export(test)["plan"]["departures"]]

    assert departures_after({"/title": "A better title"}) == []
    assert departures_after({"/conditions/0/counts/tp": 90}) == ["/conditions/0/counts"]
    changed = departures_after({"/population/domain": "Other mail"})
    assert changed == ["/population/domain", "/conditions/0/counts"]


def test_a_redaction_hides_no_true_departure(newsroom, plan):
    other = {"key": "by-zelda", "name": "Translated", "kind": "translation"}
    changes = {"/population/domain": "Zelda"} | {f"/conditions/2/{k}": v for k, v in other.items()}
    test = newsroom.publish(edited(changes, as_planned(follows_plan=plan.pk)))
    newsroom.act(redaction.redact_evaluation, test, text="Zelda", reason="A name.")
    before = newsroom.export(test)
    newsroom.correct(test, before["document"] | {"title": "A better title"})
    assert len(before["plan"]["departures"]) == 3
    assert newsroom.export(test)["plan"] == before["plan"]


def test_a_claims_words_and_keys_can_be_redacted_but_not_its_figure(newsroom):
    marked = {"/claims/2/quote": "Zelda says", "/claims/2/key": "by-zelda", "/claims/2/of": 30}
    claim = newsroom.publish(document("claim", marked))
    request = {"text": "0.060", "reason": "Awkward."}
    refused = refusal(newsroom.act, redaction.redact_evaluation, claim, **request)
    assert refused == {("/text", "not_found")}

    newsroom.act(redaction.redact_evaluation, claim, text="Zelda", reason="A name.")

    assert tables_holding("zelda") == set()
    assert newsroom.export(claim)["claim_checks"][2] == {"key": "redacted-1", "possible_counts": []}
    assert len({entry["figures_sha256"] for entry in newsroom.entries()}) == 1
    assert inside.verify().faults == []


def test_verify_passes_inside_and_out_and_notices_altered_checks_and_departures(
    transactional_db, newsroom, plan, live_server, tmp_path
):
    claim = newsroom.publish(document("claim"))
    test = newsroom.publish(edited({"/threshold/value": 2}, as_planned(follows_plan=plan.pk)))
    newsroom.act(notices.withdraw, claim, reason="Logged twice.")
    verdict = outside.verify(url=live_server.url, state=tmp_path / "state")
    assert (verdict.records, verdict.faults, inside.verify().faults) == (3, [], [])

    triggers.drop()
    Edition.objects.filter(evaluation=claim).update(claim_checks=[])
    Edition.objects.filter(evaluation=test).update(plan=test.live.plan | {"departures": []})
    triggers.install()
    assert inside.verify().faults == [
        f"Record {claim.pk}: edition 1 has altered possible counts.",
        f"Record {test.pk}: edition 1 has an altered plan or departures.",
    ]
