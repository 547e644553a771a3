"""What the API sends, other than stored bytes. Input goes to the services, which validate it."""

from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateField,
    DateTimeField,
    IntegerField,
    JSONField,
    ListField,
    RegexField,
    Serializer,
    SerializerMethodField,
)

from records import models
from records.api.pagination import NEXT
from records.domain.documents.document import Document
from records.domain.exports import formats
from records.domain.exports.export import timestamp
from records.selectors import records, threads

SHA256 = "^[0-9a-f]{64}$"


class TimestampField(DateTimeField):
    def to_representation(self, value: datetime) -> str:
        return timestamp(value)


class NullIfBlankField(CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def get_attribute(self, instance: Any) -> str | None:
        return super().get_attribute(instance) or None


@extend_schema_field(Document)  # type: ignore[arg-type]
class DocumentField(JSONField):
    pass


@extend_schema_field(formats.Export)  # type: ignore[arg-type]
class ExportField(JSONField):
    pass


class SentencesSerializer(Serializer[Any]):
    key = CharField(help_text="The key of the condition or claim.")
    short = CharField(help_text="For a story.")
    full = CharField(help_text="With the detector, the texts, percentages and any pairing.")


class FindingsSerializer(Serializer[Any]):
    results = SentencesSerializer(many=True)


class FieldErrorSerializer(Serializer[Any]):
    pointer = CharField(help_text="A JSON pointer into the body, or `/name` of a parameter.")
    code = CharField(help_text="Such as `required`, `invalid` or `out_of_range`.")
    detail = CharField(help_text="How to fix it.")


class ProblemSerializer(Serializer[Any]):
    """A refusal, as RFC 9457 defines it."""

    type = CharField()
    title = CharField()
    status = IntegerField()
    detail = CharField()


class InvalidRequestSerializer(ProblemSerializer):
    """Everything that is wrong with a request."""

    errors = FieldErrorSerializer(many=True)  # type: ignore[assignment]


class ExportPageSerializer(Serializer[Any]):
    results = ListField(child=ExportField())
    next = CharField(allow_null=True, help_text=NEXT)


class LedgerEntrySerializer(Serializer[Any]):
    """Vouches for one export. Its bytes, as served, are a leaf of the ledger's tree."""

    index = IntegerField(help_text="From 0, without gaps.")
    time = TimestampField()
    action = ChoiceField(models.LedgerEntry.Action.values)
    record = CharField()
    edition = IntegerField()
    export_sha256 = RegexField(SHA256)
    results_sha256 = RegexField(SHA256, help_text="Of the export's `results`, in RFC 8785 form.")


class ChangesSerializer(Serializer[Any]):
    results = LedgerEntrySerializer(many=True)
    next = CharField(help_text="The address to ask next, now or later.")


class ProofSerializer(Serializer[Any]):
    proof = ListField(child=CharField(), help_text="Hashes in base64, in the order of RFC 9162.")


class SourceReviewSerializer(Serializer[Any]):
    reviewed_on = DateField()
    finding = ChoiceField(models.Finding.values)
    note = NullIfBlankField()
    by = CharField()
    logged_at = TimestampField()


class SourceCorrectionSerializer(Serializer[Any]):
    """A change of title or address. The old values are left out, as they may be private."""

    reason = CharField()
    by = CharField()
    corrected_at = TimestampField()


class SourceRedactionSerializer(Serializer[Any]):
    reason = CharField()
    by = CharField()
    redacted_at = TimestampField()


class SourceSerializer(Serializer[Any]):
    slug = CharField()
    title = CharField()
    url = NullIfBlankField()
    method = BooleanField(help_text="Whether every export cites it.")
    reviews = SourceReviewSerializer(many=True, help_text="Latest first.")
    corrections = SourceCorrectionSerializer(many=True, help_text="Oldest first.")
    redactions = SourceRedactionSerializer(many=True, source="public_redactions")
    public = BooleanField(source="is_public", help_text="If not, only staff can read it.")


class JobSerializer(Serializer[Any]):
    """Work done in the background."""

    id = IntegerField()
    kind = ChoiceField(models.Job.Kind.values)
    state = ChoiceField(models.Job.State.values)
    done = IntegerField()
    total = IntegerField(allow_null=True, help_text="Null until a worker has counted.")
    error = NullIfBlankField()
    created_at = TimestampField()


class LoggedReviewSerializer(SourceReviewSerializer):
    job = JobSerializer(help_text="Regenerates the export of each record that cites the source.")


class HoldSerializer(Serializer[Any]):
    """An approval that waits for release."""

    url = SerializerMethodField(help_text="The record's address, once it is released.")
    approved_by = CharField(source="approved_by.byline")
    publish_at = TimestampField(allow_null=True, help_text="Null if it waits for `release`.")
    stopped_by = NullIfBlankField(
        help_text="Why the timer was stopped: `approver`, `source`, `supersedes` or `invalid`."
    )

    def get_url(self, hold: models.Hold) -> str:
        return records.url(hold.pk)


class EvaluationSerializer(Serializer[Any]):
    """One experiment as staff see it."""

    id = CharField()
    state = ChoiceField(models.State.values, help_text="Where the newest revision stands.")
    revision = IntegerField(source="revision.number")
    edition = IntegerField(source="edition.number", allow_null=True)
    document = DocumentField(source="revision.document")
    hold = HoldSerializer(required=False, help_text="Only while the state is `held`.")

    def to_representation(self, evaluation: models.Evaluation) -> dict[str, Any]:
        fields = super().to_representation(evaluation)
        if fields["hold"] is None:
            del fields["hold"]
        return fields


class SubmittedNoticeSerializer(Serializer[Any]):
    kind = ChoiceField(models.Correction.Kind.values)
    reason = CharField()
    evidence = CharField(allow_null=True)


class RevisionSerializer(Serializer[Any]):
    """One save of a document."""

    id = CharField(source="evaluation_id")
    revision = IntegerField(source="number")
    by = CharField(source="author.byline")
    saved_at = TimestampField(source="created_at")
    correction = SubmittedNoticeSerializer(source="notice", allow_null=True)
    document = DocumentField()


class LogEntrySerializer(Serializer[Any]):
    """Who did what, when and through which interface."""

    time = TimestampField()
    action = ChoiceField(models.Action.values)
    interface = ChoiceField(models.Interface.values)
    username = CharField(source="user.username", allow_null=True)
    by = CharField(source="user.byline", allow_null=True)
    evaluation = CharField(source="evaluation_id", allow_null=True)
    revision = IntegerField(allow_null=True)
    edition = IntegerField(allow_null=True)
    subject = NullIfBlankField(help_text="A source, person, report or record that it concerns.")
    comment = NullIfBlankField()


class ThreadEntrySerializer(Serializer[Any]):
    """A comment, or a step of the review with anything that was said about it."""

    time = TimestampField()
    action = ChoiceField([action.value for action in threads.ACTIONS])
    username = CharField(source="user.username", allow_null=True)
    by = CharField(source="user.byline", allow_null=True, help_text="Null for the release timer.")
    revision = IntegerField()
    text = NullIfBlankField(source="comment")


class PreviewLinkSerializer(Serializer[Any]):
    url = CharField()
    expires_at = TimestampField()


class OccurrenceSerializer(Serializer[Any]):
    place = CharField(
        source="row._meta.verbose_name", help_text="Such as `revision`, `note` or `reader report`."
    )
    revision = IntegerField(source="row.number", allow_null=True)
    field = CharField()
    pointer = CharField(help_text="Where in the field, if it holds JSON.")
    spellings = ListField(child=CharField(), help_text="Each way that it is written there.")
    erasable = BooleanField(help_text="False in a number, a date, a choice, a byline or a slug.")


class RedactionPreviewSerializer(Serializer[Any]):
    occurrences = OccurrenceSerializer(many=True)
    exports = ListField(
        child=IntegerField(), help_text="The ledger indexes whose exports would be erased."
    )
    keys = ListField(child=CharField(), help_text="The condition keys that would be replaced.")
    signed_keys = ListField(
        child=CharField(),
        help_text="Those that were published. The ledger's digests could confirm a guess at one.",
    )
    elsewhere = ListField(child=CharField(), help_text="Other evaluations that hold the text.")
    sources = ListField(child=CharField(), help_text="The slugs of other sources that hold it.")


class UnconfirmedSerializer(Serializer[Any]):
    id = CharField(source="evaluation.id")
    title = CharField(source="evaluation.edition.revision.document.title")
    sources = ListField(child=CharField(), help_text="The titles of the sources that changed.")
    as_of = IntegerField(help_text="Send this when you confirm, so as to cover no later review.")


class ConfirmedSerializer(Serializer[Any]):
    confirmed = IntegerField(help_text="How many of the records still needed it.")


class ReceiptSerializer(Serializer[Any]):
    reference = CharField(help_text="Quote this when you write to the newsroom.")


@extend_schema_field({"enum": [*models.ReaderReport.Outcome.values, None], "type": "string"})
class OutcomeField(NullIfBlankField):
    pass


class ReaderReportSerializer(Serializer[Any]):
    """An error that a reader reported, and what came of it."""

    reference = CharField()
    record = CharField(source="evaluation_id")
    edition = IntegerField()
    formula = CharField()
    configuration = NullIfBlankField()
    evidence = CharField()
    contact = NullIfBlankField()
    received_at = TimestampField()
    entered_by = CharField(source="entered_by.byline", allow_null=True)
    outcome = OutcomeField()
    outcome_note = NullIfBlankField()
    reply = NullIfBlankField()
    corrected_in = IntegerField(source="correction.edition.number", allow_null=True)
    closed_by = CharField(source="closed_by.byline", allow_null=True)
    closed_at = TimestampField(allow_null=True)
