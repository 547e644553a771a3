import json
from base64 import b64encode
from datetime import timedelta
from hashlib import sha256

import pytest
from django.db import connection
from django.db.models import F

from records.domain.ledger.digests import canonical, figures_sha256, results_sha256
from records.domain.ledger.merkle import Frontier
from records.domain.method import metrics
from records.models import (
    ChangeLogEntry,
    Checkpoint,
    Citation,
    Condition,
    Correction,
    Edition,
    Evaluation,
    Export,
    LedgerEntry,
    Note,
    Revision,
    SearchTerm,
    TreeNode,
    triggers,
)
from records.selectors import ledger
from records.services import ledger as ledger_service
from records.services import notices, redaction
from records.services.verification import inside, outside
from tests.newsroom import document


@pytest.fixture
def record(transactional_db, newsroom):
    """Entries 0 to 3: its publication, another's, its correction, and a note on it."""
    record = newsroom.publish()
    newsroom.publish(document(summary="A secret"))
    newsroom.correct(record, document(changes={"/conditions/0/counts/tn": 198}))
    return newsroom.act(notices.add_note, record, text="A note")


def tamper(change):
    triggers.drop()
    change()
    triggers.install()


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def delete(model, where):
    sql(f"DELETE FROM {model._meta.db_table} WHERE {where}")


def alter_export():
    Export.objects.filter(pk=0).update(body=ledger.export(0).body.replace(b'"tn":98', b'"tn":99'))


def remove_entry():
    delete(Export, "entry_id = 0")
    delete(LedgerEntry, '"index" = 0')


def remove_newest_entry():
    Evaluation.objects.filter(export=3).update(export=2)
    delete(Export, "entry_id = 3")
    delete(LedgerEntry, '"index" = 3')


def rewrite_log():
    """Alter an export, and make every digest and tree node agree with it."""
    body = ledger.export(0).body.replace(b"The editor", b"The intern")
    digest = sha256(body).hexdigest()
    Export.objects.filter(pk=0).update(body=body, sha256=digest)
    leaf = json.loads(ledger.leaves(limit=1)[0][1]) | {"export_sha256": digest}
    LedgerEntry.objects.filter(pk=0).update(leaf=canonical(leaf))
    tree = Frontier()
    for _, leaf in ledger.leaves(limit=100):
        for number, node in tree.append(leaf).items():
            TreeNode.objects.filter(pk=number).update(hash=node)
    return tree


def first_revisions():
    return Revision.objects.filter(number=1)


PUBLIC_TAMPERING = {
    "entry 0 (record": alter_export,
    "Entry 0 was removed": remove_entry,
    "ledger was rewritten": rewrite_log,
    "entry 0 was erased": lambda: Export.objects.filter(pk=0).update(body=None),
    "current": lambda: Evaluation.objects.filter(export=3).update(export=0),
    "missing from the list": lambda: SearchTerm.objects.filter(record=1).delete(),
}
PRIVATE_TAMPERING = {
    "4 were signed": remove_newest_entry,
    "altered count in condition 'edited'": lambda: Condition.objects.update(tp=61),
    "edition 1 has an altered count": lambda: first_revisions().update(
        document=document(changes={"/conditions/0/counts/fp": 0})
    ),
    "document that was altered": lambda: first_revisions().update(document=document(title="X")),
    "broken JSON": lambda: sql("UPDATE records_revision SET document = '{'"),
    "altered results": lambda: Edition.objects.update(results=[]),
    "altered description": lambda: Condition.objects.update(kind="none"),
    "or pairing": lambda: Condition.objects.update(detected_both=1),
    "sources that it cites": lambda: delete(Citation, "source_id = 'kirchenbauer-watermark'"),
    "wrong filters": lambda: SearchTerm.objects.filter(term__startswith="kind:").delete(),
    "altered version": lambda: Edition.objects.update(version="9.9.9"),
    "or caution": lambda: Edition.objects.update(cautions=[]),
    "altered date": lambda: Edition.objects.filter(number=1).update(
        published_at=F("published_at") - timedelta(days=30)
    ),
    "another action": lambda: LedgerEntry.objects.filter(pk=2).update(action="regenerated"),
    "another edition": lambda: Export.objects.filter(pk=2).update(
        edition=Export.objects.get(pk=0).edition
    ),
    "another export_sha256": lambda: Export.objects.filter(pk=3).update(sha256="0" * 64),
    "export of entry 2 was removed": lambda: delete(Export, "entry_id = 2"),
    "but was removed": lambda: Evaluation.objects.update(edition=None, export=None),
    "stored corrections": lambda: Correction.objects.update(reason="A trifle"),
    "not linked to the record": lambda: Evaluation.objects.update(supersedes=F("pk")),
    "stored superseded_by": lambda: Evaluation.objects.update(superseded_by=F("pk")),
    "stored notes": lambda: delete(Note, "TRUE"),
    "does not have the approval": lambda: ChangeLogEntry.objects.update(user=None),
    "0 'noted' entries": lambda: delete(ChangeLogEntry, "action = 'noted'"),
    "a revision was removed": lambda: delete(Revision, "number = 2"),
    "stored tree is wrong": lambda: TreeNode.objects.filter(pk=1).update(hash=b"x" * 32),
}


@pytest.mark.parametrize(("words", "change"), (PUBLIC_TAMPERING | PRIVATE_TAMPERING).items())
def test_verify_names_what_was_tampered_with(record, words, change):
    assert inside.verify().faults == []
    tamper(change)
    assert words in "\n".join(inside.verify().faults)


def test_verify_notices_missing_triggers_and_another_signing_key(record, settings):
    triggers.drop()
    settings.SIGNING_KEY = b64encode(b"k" * 32).decode()
    [unprotected, rekeyed] = inside.verify().faults
    assert "triggers" in unprotected
    assert "signing key" in rekeyed


@pytest.mark.parametrize(("words", "change"), PUBLIC_TAMPERING.items())
def test_an_outsider_sees_the_same_and_keeps_the_evidence(
    record, live_server, tmp_path, words, change
):
    state = tmp_path / "state.json"
    assert outside.verify(url=live_server.url, state=state).faults == []
    remembered = state.read_bytes()
    tamper(change)
    assert words in "\n".join(outside.verify(url=live_server.url, state=state).faults)
    assert state.read_bytes() == remembered


def test_an_outsider_follows_honest_growth_and_redaction(record, newsroom, live_server, tmp_path):
    outside.verify(url=live_server.url, state=tmp_path / "state")
    other = Evaluation.objects.get(position=1)
    newsroom.act(redaction.redact_evaluation, other, text="secret", reason="Private")
    verdict = outside.verify(url=f"{live_server.url}/", state=tmp_path / "state")
    assert (verdict.entries, verdict.records, verdict.faults) == (5, 2, [])


def test_an_outsider_finds_every_record_on_later_pages_or_withdrawn(
    record, newsroom, live_server, tmp_path, monkeypatch
):
    monkeypatch.setattr(outside, "LIST_PAGE", 1)
    newsroom.act(notices.withdraw, newsroom.publish(), reason="The wrong key was used.")
    verdict = outside.verify(url=live_server.url, state=tmp_path / "state")
    assert (verdict.records, verdict.faults, inside.verify().faults) == (3, [], [])


def test_only_a_kept_checkpoint_exposes_a_rewrite_by_the_keys_holder(record, live_server, tmp_path):
    def rewrite_and_sign():
        delete(Checkpoint, "TRUE")
        ledger_service._sign(rewrite_log())

    outside.verify(url=live_server.url, state=tmp_path / "kept")
    tamper(rewrite_and_sign)
    assert outside.verify(url=live_server.url, state=tmp_path / "new").faults == []
    [fault] = outside.verify(url=live_server.url, state=tmp_path / "kept").faults
    assert "does not extend the 4 entries" in fault


def test_a_file_that_is_not_a_state_file_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("Mine")
    with pytest.raises(outside.CannotVerify, match="not a state file"):
        outside.verify(url="http://127.0.0.1:1", state=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "Mine"


def test_a_redaction_cannot_cover_a_change_of_numbers(record, newsroom):
    """The keyholder signs new counts, with results and digests to match, as a redaction."""
    forged = document(changes={"/conditions/0/counts/tn": 998})
    export = newsroom.export(record) | {"document": forged, "results": metrics.results(forged)}
    edition = record.live
    edition.results_sha256, edition.figures_sha256 = results_sha256(export), figures_sha256(export)
    ledger_service.append(LedgerEntry.Action.REDACTED, [(edition, canonical(export))])
    assert "Entry 4 changes the results" in inside.verify().faults[0]
