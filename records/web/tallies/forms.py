"""The forms on either side of the mapping's first two steps."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.text import slugify

from records.domain import labels
from records.domain.formatting import count
from records.domain.parsing import MAX_BODY_BYTES
from records.domain.problems import Invalid
from records.models import Evaluation
from records.selectors.tallies import Upload, Work
from records.tally.labels import label
from records.web.forms import Checkbox, Number, PageForm, Radios, Select, Text
from records.web.tallies.questions import Questions, options, picked_one, token

NO_BASELINE = "none"
PROBLEMS_SHOWN = 10


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(PageForm):
    results = Text(
        "Result files",
        hint="CSV, TSV, JSON, JSON Lines, Excel (.xlsx) or Parquet. If the results are in "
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
        file: UploadedFile | None = self["mapping"].data
        return None if file is None else file.read(MAX_BODY_BYTES + 1)

    def add_problems(self, invalid: Invalid) -> None:
        for problem in invalid.problems[:PROBLEMS_SHOWN]:
            if problem.pointer.startswith("/files"):
                self.add_error("results", problem.detail)
            else:
                place = "" if problem.pointer == "/mapping" else f"At {problem.pointer}: "
                self.add_error("mapping", place + problem.detail)


class ThresholdForm(Questions):
    operator = Radios(
        "Which scores count as detected?",
        labels.choices("threshold/operator"),
        hint="A z-score usually has to be above the threshold, and a p-value below it.",
    )
    value = Number(
        "Threshold",
        hint="The one that the test used, such as 4 or 0.001. Leave it blank for yes or no.",
        inputmode="text",
    )
    baseline = Select(
        "Baseline",
        {},
        hint="The unedited texts. Each other condition is compared with them, text by text.",
    )
    reuse_baseline_controls = Checkbox(
        "Where a condition has no unwatermarked texts, use the baseline’s",
        hint="The record will say that those controls did not go through the edit.",
    )

    def __init__(self, data: QueryDict | None, work: Work) -> None:
        super().__init__(data, work)
        self.initial = work.mapping | {"baseline": self._earlier_baseline()}
        if len(work.conditions) > 1:
            choices = {"": "Choose one", **options(work.conditions)}
            choices[NO_BASELINE] = "None: do not compare the conditions"
            self.fields["baseline"].widget.choices = choices.items()
        else:
            del self.fields["baseline"], self.fields["reuse_baseline_controls"]

    def rule(self) -> dict[str, Any]:
        if "baseline" not in self.fields:
            return self.answers()
        field = self["baseline"]
        baseline = picked_one(field, self.work.conditions)
        self.insist(field, baseline or field.data == NO_BASELINE, "Choose one, or None.")
        self.require_answers()
        return self.answers() | {"baseline": baseline}

    def _earlier_baseline(self) -> str | None:
        """A saved mapping may give the condition's key rather than its name."""
        given = self.work.mapping.get("baseline")
        if given is None:
            return NO_BASELINE if "operator" in self.work.mapping else None
        names = [name for name in self.work.conditions if label(name) == label(given)]
        names += [name for name in self.work.conditions if slugify(name) == given]
        return token(names[0]) if names else None


class AcceptForm(Questions):
    def __init__(self, data: QueryDict | None, upload: Upload, drafts: list[Evaluation]) -> None:
        super().__init__(data, upload.work)
        self.reasons = []
        for index, (reason, total) in enumerate(upload.work.reasons.items()):
            wording = f"Reason for {count(total)} text{'' if total == 1 else 's'}"
            hint = f"Found as “{reason}”"
            text = Text(wording, hint=hint, pointer=f"/reasons/{index}", autocomplete="off")
            self.reasons.append(self.ask("reason", reason, text, reason))
        if any("paired" in each for each in (upload.result or {})["conditions"]):
            self.fields["same_examples"] = Checkbox(
                "The same texts, detector, key and threshold were used before and after each edit",
                hint="Nothing in the files can show this. If you need to check, you can confirm "
                "it in the draft.",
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
        sent = {name: self.data.get(name) for name in ("job", "same_examples", "draft")}
        return sent | {"reasons": [field.data or "" for field in self.reasons]}


def _describe(draft: Evaluation) -> str:
    return str(draft.head.document.get("title") or f"Untitled draft {draft.pk}")
