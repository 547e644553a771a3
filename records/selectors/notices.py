from collections.abc import Sequence
from typing import Any

from django.db.models import F

from records.domain.exports.export import timestamp
from records.models import Correction, Note, Redaction, Withdrawal


def of_records(ids: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Each record's corrections, notes, redactions and withdrawal, as its export gives them."""
    said: dict[str, dict[str, Any]] = {
        pk: {"corrections": [], "notes": [], "redactions": [], "withdrawal": None} for pk in ids
    }
    corrections = Correction.objects.filter(edition__evaluation__in=ids).annotate(
        record=F("edition__evaluation"), number=F("edition__number"), at=F("edition__published_at")
    )
    for correction in corrections.order_by("pk"):
        said[correction.record]["corrections"].append(
            {
                "edition": correction.number,
                "kind": correction.kind,
                "reason": correction.reason,
                "evidence": correction.evidence or None,
                "changes": correction.changes,
                "published_at": timestamp(correction.at),
            }
        )
    for note in Note.objects.filter(evaluation__in=ids).order_by("pk"):
        said[note.evaluation_id]["notes"].append(
            {"text": note.text, "by": note.by, "added_at": timestamp(note.added_at)}
        )
    for redaction in Redaction.objects.filter(evaluation__in=ids, public=True).order_by("pk"):
        said[str(redaction.evaluation_id)]["redactions"].append(
            {
                "reason": redaction.reason,
                "by": redaction.by,
                "redacted_at": timestamp(redaction.redacted_at),
            }
        )
    for withdrawal in Withdrawal.objects.filter(evaluation__in=ids):
        said[withdrawal.evaluation_id]["withdrawal"] = {
            "reason": withdrawal.reason,
            "by": withdrawal.by,
            "withdrawn_at": timestamp(withdrawal.withdrawn_at),
        }
    return said
