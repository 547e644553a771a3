"""The first and last forms of a tally."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from records.domain.input.parsing import MAX_BODY_BYTES
from records.domain.problems import Invalid
from records.domain.wording.formatting import count
from records.models import Evaluation
from records.selectors.tallies import Upload
from records.web.forms import Checkbox, PageForm, Select, Text
from records.web.tallies.questions import Questions

PROBLEMS_SHOWN = 10


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(PageForm):
    results = Text(
        "Result files",
        hint="CSV, TSV, JSON, JSON Lines, Excel (.xlsx), Parquet, NumPy or a score on each line, "
        "gzipped or not. If the results are in "
        "several files, choose them all at once.",
        widget=_ManyFiles(),
    )
    mapping = Text(
        "Saved mapping",
        hint="One that you downloaded from an earlier tally. It takes you straight to the counts.",
        optional=True,
        widget=forms.FileInput(attrs={"accept": ".json,application/json"}),
    )

    def saved_mapping(self) -> bytes | None:
        file: UploadedFile[bytes] | None = self["mapping"].data
        return None if file is None else file.read(MAX_BODY_BYTES + 1)

    def add_problems(self, invalid: Invalid) -> None:
        for problem in invalid.problems[:PROBLEMS_SHOWN]:
            if problem.pointer.startswith("/files"):
                self.add_error("results", problem.detail)
            else:
                place = "" if problem.pointer == "/mapping" else f"At {problem.pointer}: "
                self.add_error("mapping", place + problem.detail)


class AcceptForm(Questions):
    def __init__(self, data: QueryDict | None, upload: Upload, drafts: list[Evaluation]) -> None:
        super().__init__(data, upload.work)
        self.initial = self.work.model_dump(include={"same_examples", "counted_by"})
        self.reasons = []
        for index, (reason, total) in enumerate(upload.work.reasons.items()):
            wording = f"Reason for {count(total)} text{'' if total == 1 else 's'}"
            hint = f"Found as “{reason}”"
            text = Text(wording, hint=hint, pointer=f"/reasons/{index}", autocomplete="off")
            offered = self.work.wording.get(reason, reason)
            self.reasons.append(self.ask("reason", reason, text, offered))
        if any("paired" in each for each in (upload.result or {})["conditions"]):
            self.fields["same_examples"] = Checkbox(
                "The same texts, detector, key and threshold were used before and after each edit",
                hint="Nothing in the files can show this. If you need to check, you can confirm "
                "it in the draft.",
            )
        self.fields["counted_by"] = Text(
            "Who applied this threshold, if it was not the tester?",
            hint="If you chose it yourself for someone else’s scores, give your name or the "
            "newsroom’s. Otherwise the record credits the tester with this threshold and these "
            "counts.",
            optional=True,
        )
        self.fields["keep_files"] = Checkbox(
            "Keep the files, to count them again at another threshold",
            hint="Your answers are kept too. Everything is still deleted at the time given below.",
        )
        if data and data.get("draft"):
            self.fields["unpair"] = Checkbox(
                "Remove the draft’s text-by-text comparisons with the baseline’s old counts"
            )
        if drafts:
            self.fields["draft"] = Select(
                "Where should the counts go?",
                {each.pk: _describe(each) for each in drafts},
                hint="In a draft of yours, they replace the counts of any condition that was "
                "tallied under the same name. The others are added.",
                blank="A new draft",
            )

    def acceptance(self) -> dict[str, Any]:
        names = ("job", "same_examples", "draft", "counted_by", "keep_files", "unpair")
        sent = {name: self.data.get(name) for name in names}
        return sent | {"reasons": [field.data or "" for field in self.reasons]}


def _describe(draft: Evaluation) -> str:
    return str(draft.head.document.get("title") or f"Untitled draft {draft.pk}")
