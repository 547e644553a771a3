from typing import Any

from django import forms

from records.models import Action, Finding, ReaderReport
from records.web.forms import (
    DATE_INPUT,
    Checkbox,
    Checkboxes,
    Day,
    Hidden,
    LongText,
    PageForm,
    Radios,
    Select,
    Text,
)
from records.web.public.reports import ReportForm


class RevisionForm(PageForm):
    """An action on exactly the revision that the page showed."""

    revision = Hidden()


class SubmitForm(RevisionForm):
    comment = LongText("A word for the editor", hint="Only staff see this.", optional=True, rows=2)


class NoticeForm(SubmitForm):
    kind = Radios(
        "What kind of change is this?",
        {
            "correction": "Correction: something that the record stated was wrong",
            "clarification": "Clarification: the same facts, put more clearly",
            "update": "Update: something new, such as another condition or a detail now disclosed",
        },
        pointer="/correction/kind",
    )
    reason = LongText(
        "What changed, and why?",
        hint="Readers see this above the record, for good. For example: We gave 60 detections. "
        "The right figure is 58, because two texts were counted twice.",
        pointer="/correction/reason",
    )
    evidence = LongText(
        "What shows that the new values are right?",
        hint="Public, and needed for a correction. For example: A recount of the detector’s log.",
        pointer="/correction/evidence",
    )

    field_order = ["kind", "reason", "evidence"]

    def answers(self) -> dict[str, Any]:
        notice = super().answers()
        own = {name: notice.pop(name, None) for name in SubmitForm.base_fields}
        return own | {"correction": notice}


class CommentForm(PageForm):
    text = LongText("Add to the thread", hint="Only staff see this. It cannot be edited.")


class NoteForm(PageForm):
    text = LongText(
        "Note",
        hint="Readers see it with the date and your byline. For example: The vendor disputes this "
        "result, and says that the detector we tested has since been replaced.",
        rows=5,
    )


class WithdrawForm(PageForm):
    reason = LongText(
        "Why is it being withdrawn?",
        hint="Readers see this above the record, and on the corrections page.",
        rows=4,
    )


class ConfirmForm(PageForm):
    note = LongText(
        "Why does the result still stand?",
        hint="This goes in the change log, which only staff see.",
    )
    as_of = Hidden()


class ConfirmManyForm(ConfirmForm):
    records = Checkboxes("Records", [])


class SourceForm(PageForm):
    title = Text("Title", hint="As readers should see it under a record.")
    slug = Text(
        "Short name",
        hint="Documents cite the source by this. Use small letters, digits and hyphens, such as "
        "synthid-text-nature.",
        width="medium",
        autocapitalize="none",
        spellcheck="false",
    )
    url = Text(
        "Address",
        hint="It starts with https:// or http://. The register never visits it.",
        optional=True,
        inputmode="url",
        spellcheck="false",
    )
    private = Checkbox("Keep it private until a published record cites it or it is reviewed")


class SourceCorrectionForm(SourceForm):
    private = None  # type: ignore[assignment]
    slug = None  # type: ignore[assignment]
    reason = LongText("What was wrong?", hint="Readers can see this, with your byline.")


class SourceReviewForm(PageForm):
    reviewed_on = Text("When did you look at it?", width="medium", widget=DATE_INPUT)
    finding = Radios(
        "What did you find?",
        {
            Finding.UNCHANGED.value: "Unchanged",
            Finding.CHANGED.value: "Changed: what it says, or the code or access it describes",
            Finding.UNAVAILABLE.value: "Unavailable: it can no longer be reached",
        },
        hint="Changed or unavailable puts a public caution on every record that cites it, until "
        "an editor confirms or withdraws that record.",
    )
    note = LongText("Note", hint="Readers can see this, with your byline.", optional=True)


class EmailedReportForm(ReportForm):
    record = Text("Which record is it about?", hint="Paste the record’s address, or its id.")

    field_order = ["record"]


class FindReportForm(PageForm):
    reference = Text("Find a report by its reference", spellcheck="false")


class CloseReportForm(PageForm):
    outcome = Radios(
        "What came of it?",
        ReaderReport.Outcome.choices,
        hint="Make any change to the record first, then close the report.",
    )
    edition = Select("Which correction answered it?", [], blank="None", optional=True)
    note = LongText("Note", hint="Only editors see this.", optional=True)
    reply = LongText(
        "Reply to the reader",
        hint="It appears on their receipt, with the outcome. No email is sent.",
        optional=True,
    )

    def __init__(self, data: Any, *, corrections: list[tuple[str, str]]) -> None:
        super().__init__(data)
        self.fields["edition"].widget.choices += corrections
        if not corrections:
            self.fields["edition"].widget = forms.HiddenInput()


class LogFilter(PageForm):
    person = forms.ChoiceField(label="Person", required=False)
    action = forms.ChoiceField(
        label="Action", required=False, choices=[("", "Any action"), *Action.choices]
    )
    since = Day(label="From", required=False)
    until = Day(label="To", required=False)

    def __init__(self, data: Any, *, people: list[tuple[str, str]]) -> None:
        super().__init__(data)
        self.fields["person"].choices = [("", "Anyone"), *people]  # type: ignore[attr-defined]
