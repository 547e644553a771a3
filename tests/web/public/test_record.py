import re
from hashlib import sha256

import pytest

from records.services import notices, redaction
from tests.newsroom import NOTICE, document
from tests.web.public.documents import AWKWARD, lost_to_scoring, publish_awkward
from tests.web.public.reading import dataset, export_of, rendered, texts
from tests.web.reading import words

CORRECTED = {"/conditions/0/counts/tp": 58, "/conditions/0/counts/fn": 42}


def test_the_scenario_shows_the_articles_figures_and_is_marked_illustrative(client, newsroom):
    record = newsroom.publish(document(title="Six figures"))
    response = client.get(f"/records/{record.pk}")
    for figure in (
        "Detection rate 60% 60 of 100",
        "False-positive rate 2% 2 of 100",
        "Precision in this sample 96.77% 60 of 62",
        "Change in detection -30 points",
        "Retention 61.11% 55 of 90",
        "Hypothetical precision 23.26%",
        "These counts were invented",
    ):
        assert figure in words(response)
    assert '<meta property="og:title" content="Illustrative: Six figures">' in response.text
    assert dataset(response)["name"] == "Illustrative: Six figures"


def test_perfect_figures_never_stand_without_their_cautions():
    page = words(rendered("{% results export %}", export=export_of(lost_to_scoring())))
    assert (
        "Retention 100% 71 of 71 earlier detections kept 9 more could no longer be scored" in page
    )
    assert "100% 71 of 71 detections right No false positive was seen, but some may occur" in page
    assert "That does not show a false-positive rate of zero" in page


def test_a_comparison_keeps_those_cautions_too():
    after = lost_to_scoring()
    before = lost_to_scoring()
    before["conditions"][0]["counts"]["fp"] = 1
    before["conditions"][0]["paired"]["detected_before"] = 72
    page = words(rendered("{% comparison before after %}", before=before, after=after))
    assert "100% (71 of 71; 9 more could no longer be scored)" in page
    assert "100% (71 of 71; no false positive was seen, but some may occur)" in page


def test_an_incomplete_draft_is_compared_without_a_claim_that_no_rate_moved():
    before, after = document(), {"title": "Started again", "conditions": [{"key": "edited"}]}
    page = words(rendered("{% comparison before after %}", before=before, after=after))
    assert "Started again" in page
    assert "The rates cannot be compared" in page
    assert "No rate moved" not in page


def test_notices_come_before_the_bylines_and_the_findings(client, newsroom):
    record = newsroom.correct(newsroom.publish(), document(changes=CORRECTED))
    newsroom.act(notices.add_note, record, text="The vendor disputes this.")
    newsroom.act(notices.withdraw, record, reason="Two keys were mixed.")
    page = words(client.get(f"/records/{record.pk}"))
    order = [
        "Two keys were mixed.",
        "These counts were invented",
        "A count was mistyped.",
        "The vendor disputes this.",
        "Logged by The reporter. Approved by The editor.",
        "In a withdrawn record of an illustrative scenario",
    ]
    assert sorted(order, key=page.index) == order


def test_a_record_published_alone_says_so(client, newsroom):
    for colleague in (newsroom.other_editor, newsroom.admin):
        colleague.user.is_active = False
        colleague.user.save()
    draft = newsroom.draft(by=newsroom.editor)
    newsroom.approve(newsroom.submit(draft, by=newsroom.editor), alone=True)
    assert "The editor without a second editor" in words(client.get(f"/records/{draft.pk}"))


def test_a_rerun_and_the_record_it_replaces_link_to_each_other(client, newsroom):
    first = newsroom.publish(document("kgw"))
    rerun = newsroom.publish(document("kgw", supersedes=first.pk))
    assert f'href="/records/{rerun.pk}"' in client.get(f"/records/{first.pk}").text
    assert f'href="/records/{first.pk}"' in client.get(f"/records/{rerun.pk}").text


def test_a_changed_source_puts_a_caution_on_the_page(client, newsroom):
    record = newsroom.publish(document("kgw"))
    newsroom.review_source("kirchenbauer-watermark", "unavailable")
    newsroom.work()
    page = words(client.get(f"/records/{record.pk}"))
    assert "Read with caution A cited source has changed" in page
    assert "Large Language Models Unavailable" in page


@pytest.mark.parametrize("page", ["", "/history", "/editions/1", "/editions/1/rates.svg"])
def test_a_draft_is_as_absent_as_an_unknown_record(client, newsroom, page):
    draft = client.get(f"/records/{newsroom.draft().pk}{page}")
    unknown = client.get(f"/records/{'a' * 20}{page}")
    assert (draft.status_code, draft.text) == (404, unknown.text)


@pytest.mark.parametrize("page", ["0", "2", "9" * 30, "1/nothing.svg", "1/bands.svg"])
def test_an_edition_or_chart_that_does_not_exist_is_not_found(client, newsroom, page):
    assert client.get(f"/records/{newsroom.publish().pk}/editions/{page}").status_code == 404


def test_unpublished_work_reaches_no_public_page(client, newsroom):
    record = newsroom.publish()
    notice = {"kind": "clarification", "reason": "Embargoed reason"}
    newsroom.submit(newsroom.save(record, document(title="Embargoed title")), notice)
    at = f"/records/{record.pk}"
    for path in ("/", at, f"{at}/history", "/corrections", "/corrections.atom"):
        assert "Embargoed" not in client.get(path).text


def test_a_reader_can_try_another_prevalence_without_changing_the_record(client, newsroom):
    record = newsroom.publish()
    before = newsroom.export(record)
    response = client.get(f"/records/{record.pk}", {"prevalence": "10%"})
    # 6,000 right and 1,800 wrong.
    assert "At a hypothetical 10% 76.92%" in words(response)
    assert "Hypothetical precision 23.26% If 1% of" in words(response)
    [picture] = re.findall(r'href="([^"]*precision\.svg[^"]*)"', response.text)
    assert "76.92%" in texts(client.get(picture).content, "text")
    assert newsroom.export(record) == before


@pytest.mark.parametrize("typed", ["0", "100", "-1", "nan", "1e999", "1e-400", "some", "\0"])
def test_an_impossible_prevalence_is_refused_beside_its_field(client, newsroom, typed):
    response = client.get(f"/records/{newsroom.publish().pk}", {"prevalence": typed})
    assert response.status_code == 422
    assert f'value="{typed}"' in response.text
    assert "Error: Give a percentage above 0 and below 100" in words(response)


def test_every_link_on_a_record_leads_somewhere(client, newsroom):
    record = newsroom.correct(newsroom.publish(), document(changes=CORRECTED))
    page = client.get(f"/records/{record.pk}").text
    for path in set(re.findall('<a [^>]*href="(/[^"#]*)', page)):
        assert client.get(path.replace("&amp;", "&")).status_code == 200, path
    for anchor in set(re.findall('href="#([^"]+)"', page)):
        assert page.count(f'id="{anchor}"') == 1


def test_the_digest_shown_is_that_of_the_download(client, newsroom):
    page = client.get(f"/records/{newsroom.publish().pk}").text
    [download] = re.findall('href="([^"]+)">Download JSON', page)
    assert sha256(client.get(download).content).hexdigest() in page


def test_an_old_edition_says_that_it_is_old_and_what_has_happened_since(client, newsroom):
    record = newsroom.correct(newsroom.publish(), document(changes=CORRECTED))
    old = f"/records/{record.pk}/editions/1"
    assert "You are reading edition 1 of 2" in words(client.get(old))
    assert "Detection rate 60%" in words(client.get(old))
    assert "FROM AN OUT-OF-DATE RECORD" in texts(client.get(f"{old}/rates.svg").content, "text")
    assert "old edition" not in words(client.get(f"/records/{record.pk}/editions/2"))
    newsroom.act(notices.withdraw, record, reason="Two keys were mixed.")
    assert "Two keys were mixed." in words(client.get(old))


def test_any_two_editions_are_compared_with_their_rates(client, newsroom):
    record = newsroom.correct(newsroom.publish(), document(changes=CORRECTED))
    newsroom.correct(record, document(changes=CORRECTED, title="A new title"))
    history = f"/records/{record.pk}/history"
    assert "No rate moved" in words(client.get(history, {"from": "junk"}))
    page = words(client.get(history, {"from": 3, "to": 1}))
    assert "Edition 1 compared with edition 3" in page
    assert "Edited: watermarked, and detected 60 58" in page
    assert "Edited: detection rate 60% (60 of 100) 58% (58 of 100)" in page
    assert "Evidence: The run's log." in page


def test_only_staff_are_shown_the_way_to_the_private_history(client, newsroom):
    page = f"/records/{newsroom.publish().pk}"
    assert "/desk" not in client.get(page).text
    client.force_login(newsroom.editor.user)
    assert "Who changed what" in words(client.get(page))


def test_a_cached_page_is_rechecked_and_a_redaction_replaces_it(client, newsroom):
    record = newsroom.publish(document("kgw", reported_in="https://example.org/hushhush"))
    page = f"/records/{record.pk}"
    first = client.get(page)
    assert "no-cache" in first["Cache-Control"]
    assert client.get(page, headers={"If-None-Match": first["ETag"]}).status_code == 304
    newsroom.act(redaction.redact_evaluation, record, text="hushhush", reason="A private address.")
    second = client.get(page, headers={"If-None-Match": first["ETag"]})
    assert "hushhush" not in second.text
    assert "A private address." in words(second)
    assert 'href="https://example.org' not in second.text


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_text_stays_text_in_the_page_and_its_metadata(client, newsroom, text):
    response = client.get(f"/records/{publish_awkward(newsroom, text).pk}")
    assert "<img" not in response.text
    assert text in words(response)
    described = dataset(response)
    assert (described["@type"], described["name"], described["version"]) == ("Dataset", text, 2)
    assert [correction["text"] for correction in described["correction"]] == [text]


def test_the_details_name_the_baseline_and_say_why_texts_were_unresolved():
    page = words(rendered("{% results export %}", export=export_of(document("kgw"))))
    assert "Baseline condition Unedited Unresolved watermarked examples 3 (Too short" in page
    assert "60 controls left out: A seeded random half was translated" in page


def test_a_corrected_record_still_credits_those_who_first_published_it(client, newsroom):
    record = newsroom.save(newsroom.publish(), document(changes=CORRECTED), by=newsroom.admin)
    newsroom.approve(newsroom.submit(record, NOTICE, by=newsroom.admin), by=newsroom.other_editor)
    page = words(client.get(f"/records/{record.pk}"))
    assert "Logged by The reporter. Approved by The editor. First published" in page
    assert "Revised by The admin. Approved by The other editor. Edition 2" in page
