from typing import Any

from allauth.account import forms as allauth_forms
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.totp.forms import ActivateTOTPForm
from django import forms
from django.conf import settings

from records.models import Role
from records.services.people.validation import TOKEN_LIVES
from records.web.forms import PageForm, Radios, Text

ROLES = {
    Role.REPORTER.value: "Reporter: logs evaluations and submits them for review",
    Role.EDITOR.value: "Editor: also approves, withdraws and redacts records, and reviews sources",
    Role.ADMIN.value: "Admin: also invites people and manages their accounts",
}
AS_TYPED: dict[str, Any] = {"autocapitalize": "none", "spellcheck": "false", "width": "medium"}


class Password(Text):
    def __init__(self, label: str, *, autocomplete: str = "new-password", hint: str = "") -> None:
        widget = forms.PasswordInput()
        super().__init__(label, widget=widget, hint=hint, autocomplete=autocomplete, width="medium")


class AccountForm(PageForm):
    def typed(self) -> dict[str, str]:
        """Every field, since the services take a blank as an answer."""
        return {field.name: field.data or "" for field in self}


class DetailsForm(AccountForm):
    byline = Text(
        "Byline",
        hint="The name that readers see on what you log or approve.",
        autocomplete="name",
        width="medium",
    )
    email = Text(
        "Email address",
        hint="Never published. It is used only to reset your password"
        + ("." if settings.SENDS_EMAIL else ", once this site has a mail server."),
        optional=True,
        autocomplete="email",
        inputmode="email",
        **AS_TYPED,
    )


class NewPasswordForm(AccountForm):
    password = Password(
        "New password", hint="At least 12 characters. A few unrelated words work well."
    )
    password_again = Password("New password again")


class JoinForm(NewPasswordForm, DetailsForm):
    pass


class FirstAdminForm(JoinForm):
    username = Text(
        "Username", hint="For signing in. Never published.", autocomplete="username", **AS_TYPED
    )
    field_order = ["username"]


class ChangePasswordForm(NewPasswordForm):
    current_password = Password("Current password", autocomplete="current-password")
    field_order = ["current_password"]


class ForgottenForm(AccountForm):
    email = Text("Email address", autocomplete="email", inputmode="email", **AS_TYPED)


class TokenForm(AccountForm):
    name = Text("Name", hint="What it is for, such as “Laptop scripts”.", width="medium")
    days = Radios("Expires after", TOKEN_LIVES)


class RoleForm(AccountForm):
    role = Radios("Role", ROLES)


class InviteForm(RoleForm):
    username = Text(
        "Username",
        hint="What they will sign in with. They choose their own byline and password.",
        autocomplete="off",
        **AS_TYPED,
    )
    field_order = ["username"]


class Restyled(PageForm):
    """One of allauth's forms, in our words. `wording` has a label and a prompt for each field."""

    wording: dict[str, tuple[str, str]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, (label, prompt) in self.wording.items():
            field = self.fields[name]
            field.label, field.help_text = label, ""
            field.error_messages["required"] = prompt
            field.widget.attrs.pop("placeholder", None)
            field.widget.attrs |= {"autocapitalize": "none", "class": "input--medium"}
            if name == "code":
                field.widget.attrs |= {"inputmode": "numeric", "class": "input--short"}


class SignInForm(Restyled, allauth_forms.LoginForm):  # type: ignore[misc]
    wording = {
        "login": ("Username", "Enter your username."),
        "password": ("Password", "Enter your password."),
    }


class ConfirmForm(Restyled, allauth_forms.ReauthenticateForm):  # type: ignore[misc]
    wording = {"password": ("Password", "Enter your password.")}


class CodeForm(Restyled, AuthenticateForm):  # type: ignore[misc]
    wording = {"code": ("Code", "Enter a code from your app, or a recovery code.")}


class FirstCodeForm(Restyled, ActivateTOTPForm):  # type: ignore[misc]
    wording = {"code": ("Code from the app", "Enter the six digits that your app shows.")}
