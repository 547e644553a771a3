"""The review page's form, which reads a release time from the newsroom's clocks."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils import timezone

from records.models import Hold
from records.web.desk.forms import RevisionForm
from records.web.forms import Day, Hidden, LongText, Radios

PUBLISHING = ("approve", "alone")
HOLDING = ("hold", "hold_alone", "renew", "renew_alone")


class DecisionForm(RevisionForm):
    """`decision` is the button that was pressed. Anything that is not listed above is a return."""

    as_of = Hidden()
    day = Day(label="Release date", required=False)
    time = forms.TimeField(
        label="Release time",
        required=False,
        widget=forms.TimeInput(attrs={"type": "time"}, format="%H:%M"),
        error_messages={"invalid": "Give a time on the 24-hour clock, such as 06:00."},
    )
    occurrence = Radios("Which of the two do you mean?", [])
    comment = LongText("What needs to change?", hint="Only staff see this.")

    def __init__(self, data: Any, *, hold: Hold | None = None) -> None:
        super().__init__(data)
        self.decision: str = self.data.get("decision", "")
        self.publish_at: datetime | None = None
        self.fields["day"].pointer = "/publish_at"  # type: ignore[attr-defined]
        if hold and hold.publish_at:
            local = timezone.localtime(hold.publish_at)
            self.initial = {"day": local.date().isoformat(), "time": local.time()}

    def clean(self) -> None:
        day, time = self.cleaned_data.get("day"), self.cleaned_data.get("time")
        if self.errors or (day is None and time is None):
            return
        if self.decision in PUBLISHING:
            self.add_error("day", "You gave a release time. Hold it, or clear the date and time.")
        elif self.decision in HOLDING:
            if day is None or time is None:
                self.add_error("day" if day is None else "time", "Give both a date and a time.")
            else:
                self.publish_at = self._instant(datetime.combine(day, time))

    def approval(self) -> dict[str, Any]:
        return {
            "revision": self.cleaned_data["revision"],
            "as_of": self.cleaned_data["as_of"],
            "alone": self.decision.endswith("alone"),
            "publish_at": self.publish_at.isoformat() if self.publish_at else None,
        }

    def _instant(self, clock: datetime) -> datetime | None:
        """Ask, where a change of the clocks skips this time or repeats it."""
        zone = timezone.get_current_timezone()
        first, second = (clock.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
        if first.utcoffset() == second.utcoffset():
            return first
        if first.astimezone(UTC) > second.astimezone(UTC):
            detail = f"The clocks go forward that day, and skip {clock:%H:%M}. Give another time."
            self.add_error("time", detail)
            return None
        options = {first.isoformat(): first, second.isoformat(): second}
        self.fields["occurrence"].widget.choices = [
            (first.isoformat(), f"{first:%H:%M %Z}, before the clocks go back"),
            (second.isoformat(), f"{second:%H:%M %Z}, after they go back"),
        ]
        chosen = options.get(self.cleaned_data["occurrence"])
        if chosen is None:
            detail = f"The clocks go back that day, so {clock:%H:%M} happens twice. Choose one."
            self.add_error("occurrence", detail)
        return chosen
