"""Checking what is typed into an account. Every problem is reported at once."""

import re
import unicodedata

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from records.domain.problems import Invalid, Problem
from records.models import Role, User
from records.selectors import people

EMAIL_LIKE = re.compile(r"\S@\S")
LONGEST_PASSWORD = 1000


class Answers:
    """Each method returns a tidied value, and `check` raises whatever was wrong with them."""

    def __init__(self) -> None:
        self._problems: dict[str, Problem] = {}

    def check(self) -> None:
        if self._problems:
            raise Invalid(self._problems.values())

    def refuse(self, field: str, detail: str, code: str = "invalid") -> None:
        self._problems.setdefault(field, Problem(f"/{field}", code, detail))

    def line(self, field: str, text: str, *, longest: int, missing: str = "") -> str:
        text = " ".join(text.split())
        if missing and not any(unicodedata.category(each)[0] in "LNS" for each in text):
            self.refuse(field, missing, "required")
        elif len(text) > longest:
            self.refuse(field, f"Use {longest} characters or fewer.", "too_long")
        elif any(unicodedata.category(each) in {"Cc", "Cs"} for each in text):
            self.refuse(field, "Take out the control characters.")
        return text

    def new_username(self, text: str) -> str:
        text = User.normalize_username(text)
        username = self.line("username", text, longest=150, missing="Enter a username.")
        if not username.isprintable():
            self.refuse("username", "Take out the invisible characters.")
        elif people.find(username):
            self.refuse("username", "Someone already has this username.", "duplicate")
        return username

    def byline(self, text: str) -> str:
        missing = "Enter the name that readers should see."
        byline = self.line("byline", text, longest=200, missing=missing)
        if EMAIL_LIKE.search(unicodedata.normalize("NFKC", byline)):
            self.refuse("byline", "A byline is public. Use a name, not an email address.")
        return byline

    def email(self, text: str) -> str:
        address = self.line("email", text, longest=254).lower()
        try:
            if address:
                validate_email(address)
        except ValidationError:
            self.refuse("email", "Enter an address like name@example.org.")
        return address

    def role(self, text: str) -> str:
        if text not in Role.values:
            self.refuse("role", "Choose reporter, editor or admin.")
        return text

    def password(self, password: str, *, again: str, user: User) -> str:
        if not password:
            self.refuse("password", "Enter a password.", "required")
        elif len(password) > LONGEST_PASSWORD or "\0" in password:
            self.refuse("password", f"Use up to {LONGEST_PASSWORD} ordinary characters.")
        else:
            try:
                validate_password(password, user)
            except ValidationError as error:
                self.refuse("password", " ".join(error.messages))
            if again != password:
                self.refuse("password_again", "Type the same password both times.")
        return password
