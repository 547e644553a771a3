"""Forms carry what was typed to a service, and its problems back. They hold no rules."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from records.domain.problems import Invalid

DATE_INPUT = forms.DateInput(attrs={"type": "date"})
Options = Mapping[str, str] | Iterable[tuple[str, str]]


class Text(forms.Field):
    """Whatever was typed, untouched. `optional` only changes the label.

    `pointer` names the value in a Problem. By default the field `a` is `/a`.
    Other keywords become attributes of the input.
    """

    def __init__(
        self,
        label: str,
        *,
        hint: str = "",
        optional: bool = False,
        pointer: str | None = None,
        widget: forms.Widget | None = None,
        width: str = "",
        **attrs: str,
    ) -> None:
        super().__init__(
            label=label,
            help_text=hint,
            required=False,
            widget=widget or forms.TextInput(attrs={"dir": "auto"}),
            template_name="parts/field.html",
        )
        self.optional = optional
        self.pointer = pointer
        self.widget.attrs |= attrs | ({"class": f"input--{width}"} if width else {})


class LongText(Text):
    def __init__(self, label: str, *, rows: int = 3, **options: Any) -> None:
        widget = forms.Textarea(attrs={"rows": rows, "dir": "auto"})
        super().__init__(label, widget=widget, **options)


class Number(Text):
    """A text input, because a number input drops what it cannot read and scrolls by accident."""

    def __init__(self, label: str, **options: Any) -> None:
        defaults: dict[str, Any] = {"inputmode": "numeric", "width": "short", "autocomplete": "off"}
        super().__init__(label, **defaults | options)


class Hidden(Text):
    def __init__(self) -> None:
        super().__init__("", widget=forms.HiddenInput())


class Radios(Text):
    def __init__(self, label: str, choices: Options, **options: Any) -> None:
        super().__init__(label, widget=forms.RadioSelect(choices=_pairs(choices)), **options)


class Checkboxes(Text):
    def __init__(self, label: str, choices: Options, **options: Any) -> None:
        widget = forms.CheckboxSelectMultiple(choices=_pairs(choices))
        super().__init__(label, widget=widget, **options)


class Checkbox(Text):
    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label, widget=forms.CheckboxInput(), **options)


class Select(Text):
    def __init__(
        self, label: str, choices: Options, *, blank: str = "Choose one", **options: Any
    ) -> None:
        widget = forms.Select(choices=[("", blank), *_pairs(choices)])
        super().__init__(label, widget=widget, **options)


class Day(forms.DateField):
    widget = DATE_INPUT
    default_error_messages = {"invalid": "Give a date as year, month and day: 2026-11-30."}
    # The calendar's own first and last days overflow when moved to another time zone.
    default_validators = [
        MinValueValidator(date(2000, 1, 1), "Give a date from the year 2000 on."),
        MaxValueValidator(date(2999, 12, 31), "Give a date before the year 3000."),
    ]


class PageForm(forms.Form):
    template_name = "parts/form.html"

    def answers(self) -> dict[str, Any]:
        """What was sent, by field name, without the fields that were left blank."""
        return {field.name: field.data for field in self if field.data not in (None, "", [])}

    def add_problems(self, invalid: Invalid) -> None:
        """Put each problem beside its field. One that has no field is only in the summary."""
        names = {
            getattr(field, "pointer", None) or f"/{name}": name
            for name, field in self.fields.items()
        }
        for problem in invalid.problems:
            self.add_error(_field_for(problem.pointer, names), problem.detail)

    @property
    def error_summary(self) -> list[tuple[str, str, str]]:
        """The id to link to, the label and the message of each error, in the order of the page."""
        errors = [("", "", str(message)) for message in self.non_field_errors()]
        for field in self:
            # A group of radios has no label of its own, so its link goes to the first of them.
            target = "" if field.is_hidden else field.id_for_label or f"{field.auto_id}_0"
            errors += [(target, str(field.label), str(message)) for message in field.errors]
        return errors


def _field_for(pointer: str, names: Mapping[str, str]) -> str | None:
    """The field with that pointer, else the first inside it, else the one that holds it."""
    if not pointer or pointer in names:
        return names.get(pointer)
    inside = (name for own, name in names.items() if own.startswith(f"{pointer}/"))
    holding = (name for own, name in names.items() if pointer.startswith(f"{own}/"))
    return next(inside, None) or next(holding, None)


def _pairs(choices: Options) -> list[tuple[str, str]]:
    return list(choices.items() if isinstance(choices, Mapping) else choices)
