"""The third step of a mapping: the rule that turns a score into a yes or no."""

from typing import Any

from django.http import QueryDict

from records.domain.text.matching import slug
from records.domain.wording import labels
from records.selectors.tallies import Work
from records.tally.labels import label
from records.web.forms import Checkbox, Number, Radios, Select
from records.web.tallies.questions import Questions, options, picked_one, token

NO_BASELINE = "none"
VERDICTS = {"yes": "Detected", "no": "Not detected", "unresolved": "No answer"}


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
    false_positive_rate = Number(
        "Or a false-positive rate",
        hint="Such as 0.01 for 1%. The threshold is then set so that at most this share of the "
        "controls is flagged.",
        inputmode="text",
    )
    calibration = Select(
        "Calibration texts",
        {},
        hint="For a false-positive rate: separate controls that set the threshold and are not "
        "counted. Without them the baseline’s controls set it, and the record says that it was "
        "chosen on the test set.",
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
        unpaired = NO_BASELINE if "operator" in work.mapping else None
        self.initial = work.mapping | {
            "baseline": self._earlier("baseline") if "baseline" in work.mapping else unpaired,
            "calibration": self._earlier("calibration"),
        }
        if len(work.conditions) > 1:
            names = options(work.conditions)
            none = {NO_BASELINE: "None: do not compare the conditions"}
            self.fields["baseline"].widget.choices = ({"": "Choose one"} | names | none).items()
            self.fields["calibration"].widget.choices = ({"": "None"} | names).items()
        else:
            for name in ("calibration", "baseline", "reuse_baseline_controls"):
                del self.fields[name]
        earlier = work.mapping.get("verdicts", {})
        meanings = {label(word): meaning for meaning, words in earlier.items() for word in words}
        words = work.verdict_words or [word for words in earlier.values() for word in words]
        self._verdicts = {
            word: self.ask(
                "verdict", word, Radios(f"“{word}” means", VERDICTS), meanings.get(label(word))
            )
            for word in words
        }
        if words:
            self.initial["operator"] = "verdict"

    def rule(self) -> dict[str, Any]:
        rule = {name: sent for name, sent in self.answers().items() if name in self.base_fields}
        for field in self._verdicts.values():
            self.insist(field, field.data in VERDICTS, "Say what this verdict means.")
        if self._verdicts:
            rule["verdicts"] = {
                meaning: [word for word, field in self._verdicts.items() if field.data == meaning]
                for meaning in VERDICTS
            }
        if "baseline" in self.fields:
            for name in ("baseline", "calibration"):
                rule[name] = picked_one(self[name], self.work.conditions)
            is_answered = rule["baseline"] or self["baseline"].data == NO_BASELINE
            self.insist(self["baseline"], is_answered, "Choose one, or None.")
        self.require_answers()
        return rule

    def _earlier(self, field: str) -> str | None:
        """A saved mapping may give a condition's key rather than its name."""
        given = self.work.mapping.get(field)
        names = [name for name in self.work.conditions if label(name) == label(given)]
        names += [name for name in self.work.conditions if slug(name) == given]
        return token(names[0]) if names else None
