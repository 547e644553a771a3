"""allauth's own URLs are not included: sign-up and the rest must have no address at all."""

from allauth.account.views import LoginView, LogoutView, ReauthenticateView
from django.conf import settings
from django.urls import include, path

from records.models import Role
from records.web.once import repeatable
from records.web.people import account, demo, entrance, forms, second_factor, team
from records.web.staff import staff

sign_in = LoginView.as_view(form_class=forms.SignInForm, template_name="people/sign_in.html")
sign_out = LogoutView.as_view(template_name="people/sign_out.html")
confirm = ReauthenticateView.as_view(
    form_class=forms.ConfirmForm, template_name="people/confirm.html"
)
own = staff(Role.REPORTER)

account_patterns = [
    path("details", account.details, name="account_details"),
    path("mail", account.switch_mail, name="switch_mail"),
    path("password", account.password, name="account_change_password"),
    path("confirm", own(confirm), name="account_reauthenticate"),
    path("tokens/new", account.new_token, name="new_token"),
    path("tokens/<int:token_id>/revoke", account.revoke_token, name="revoke_token"),
    path("second-factor/on", own(second_factor.TurnOn.as_view()), name="mfa_activate_totp"),
    path("second-factor/off", own(second_factor.TurnOff.as_view()), name="mfa_deactivate_totp"),
    path("recovery-codes", own(second_factor.Codes.as_view()), name="mfa_view_recovery_codes"),
    path("recovery-codes/new", own(second_factor.NewCodes.as_view()), name="new_recovery_codes"),
]

person_patterns = [
    path("link", team.new_link, name="new_link"),
    path("tokens/<int:token_id>/revoke", team.revoke_token, name="revoke_their_token"),
    *(path(name.replace("_", "-"), team.act, {"action": name}, name=name) for name in team.ACTIONS),
]

urlpatterns = [
    path("sign-in", repeatable(sign_in), name="account_login"),
    path("sign-in/code", repeatable(entrance.SecondStep.as_view()), name="mfa_authenticate"),
    path("sign-in/forgotten", entrance.forgotten, name="account_reset_password"),
    path("sign-in/status", entrance.status, name="sign_in_status"),
    path("sign-out", repeatable(sign_out), name="account_logout"),
    path("welcome/<secret>", entrance.welcome, name="welcome"),
    path("account", account.account, name="account"),
    path("account/", include(account_patterns)),
    path("desk/people", team.everyone, name="people"),
    path("desk/people/invite", team.invite, name="invite"),
    path("desk/people/<int:user_id>", team.person, name="person"),
    path("desk/people/<int:user_id>/", include(person_patterns)),
]

if settings.DEMO:
    urlpatterns.append(path("demo/act-as", repeatable(demo.act_as), name="act_as"))
