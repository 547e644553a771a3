"""What may be typed into an account, as Django forms that the services run."""

import re
import unicodedata
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from records.domain.problems import Invalid, Problem
from records.models import Role, User
from records.selectors import people

EMAIL_LIKE = re.compile(r"\S@\S")
LONGEST_PASSWORD = 1000
TOKEN_LIVES = {"1": "One day", "30": "30 days", "90": "90 days", "365": "One year"}
_UNUSABLE = f"Use up to {LONGEST_PASSWORD} ordinary characters."
_TOO_LONG = "Use %(limit_value)d characters or fewer."


class Line(forms.CharField):
    """One line, with its spaces tidied. With a `prompt`, it needs a visible character."""

    def __init__(self, max_length: int, prompt: str = "") -> None:
        messages = {"required": prompt, "max_length": _TOO_LONG}
        super().__init__(max_length=max_length, required=bool(prompt), error_messages=messages)

    def to_python(self, value: Any) -> str:
        return " ".join((value or "").split())

    def validate(self, value: str) -> None:
        categories = set(map(unicodedata.category, value))
        if self.required and not any(category[0] in "LNS" for category in categories):
            raise ValidationError(self.error_messages["required"], "required")
        if categories & {"Cc", "Cs"}:
            raise ValidationError("Take out the control characters.")


class Username(Line):
    def to_python(self, value: Any) -> str:
        return super().to_python(User.normalize_username(value))

    def validate(self, value: str) -> None:
        super().validate(value)
        if not value.isprintable():
            raise ValidationError("Take out the invisible characters.")
        if people.find(value):
            raise ValidationError("Someone already has this username.", "duplicate")


def _choice(choices: dict[str, Any], prompt: str) -> forms.ChoiceField:
    messages = {"required": prompt, "invalid_choice": prompt}
    return forms.ChoiceField(choices=choices, error_messages=messages)


class Rules(forms.Form):
    """`user` is the account that is being changed, if it exists yet."""

    user: User

    @classmethod
    def check(cls, user: User | None = None, **typed: str) -> dict[str, str]:
        """The tidied values. Otherwise it raises every problem at once, one to a field."""
        form = cls(typed)
        form.user = user or User()
        if form.is_valid():
            return form.cleaned_data
        raise Invalid(
            Problem(f"/{name}", errors[0].code or "invalid", errors[0].messages[0])
            for name, errors in form.errors.as_data().items()
        )


class Email(Rules):
    email = Line(254)

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"].lower()
        try:
            if address:
                validate_email(address)
        except ValidationError:
            raise ValidationError("Enter an address like name@example.org.") from None
        return address


class ResetRequest(Email):
    email = Line(254, "Enter an address.")


class Byline(Rules):
    byline = Line(200, "Enter the name that readers should see.")

    def clean_byline(self) -> str:
        byline: str = self.cleaned_data["byline"]
        if EMAIL_LIKE.search(unicodedata.normalize("NFKC", byline)):
            raise ValidationError("A byline is public. Use a name, not an email address.")
        # Two people who already share a byline may both keep it.
        if byline != self.user.byline and people.byline_is_taken(byline, other_than=self.user):
            detail = "Someone already has this byline. Add an initial or your desk."
            raise ValidationError(detail, "duplicate")
        return byline


class Details(Email, Byline):
    pass


class NewPassword(Rules):
    password = forms.CharField(
        strip=False,
        max_length=LONGEST_PASSWORD,
        error_messages={
            "required": "Enter a password.",
            "max_length": _UNUSABLE,
            "null_characters_not_allowed": _UNUSABLE,
        },
    )
    password_again = forms.Field(required=False)

    def clean(self) -> None:
        typed = self.cleaned_data
        if "password" not in typed:
            return
        if typed["password_again"] != typed["password"]:
            self.add_error("password_again", "Type the same password both times.")
        # The password must not resemble these, as they are about to be.
        names = ("username", "byline", "email")
        owner = User(**{name: typed.get(name, getattr(self.user, name)) for name in names})
        try:
            validate_password(typed["password"], owner)
        except ValidationError as error:
            self.add_error("password", " ".join(error.messages))


class Joining(NewPassword, Details):
    pass


class NewUsername(Rules):
    username = Username(150, "Enter a username.")


class FirstAdmin(Joining, NewUsername):
    pass


class NewRole(Rules):
    role = _choice(dict(Role.choices), "Choose reporter, editor or admin.")


class NewPerson(NewRole, Byline, NewUsername):
    byline = Line(200)


class NewToken(Rules):
    name = Line(200, "Say what the token is for.")
    days = _choice(TOKEN_LIVES, "Choose how long the token should last.")
