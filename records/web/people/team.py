"""The admin's People pages."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from records.domain.refusals import Conflict
from records.models import Role, User
from records.selectors import people as accounts
from records.services import people
from records.web.once import acted
from records.web.outcomes import attempt, form_page, posted
from records.web.people import forms
from records.web.people.adapter import confirmed
from records.web.staff import actor, signed_in, staff

ACTIONS = {
    "deactivate": (people.deactivate, "{} is deactivated."),
    "reactivate": (people.reactivate, "{} is active again."),
    "reset_second_factor": (people.reset_second_factor, "{} no longer has a second factor."),
}


@staff(Role.ADMIN)
@require_safe
def everyone(request: HttpRequest) -> HttpResponse:
    return render(request, "people/people.html", {"people": accounts.everyone()})


@staff(Role.ADMIN)
@confirmed
def invite(request: HttpRequest) -> HttpResponse:
    form = forms.InviteForm(posted(request))
    if invited := attempt(form, lambda: people.invite(**form.typed(), actor=actor(request))):
        return _show_link(request, *invited)
    return form_page(request, "people/invite.html", form)


@staff(Role.ADMIN)
@confirmed
def person(request: HttpRequest, user_id: int) -> HttpResponse:
    """A POST changes their role."""
    user = accounts.get(user_id)
    form = forms.RoleForm(posted(request), initial={"role": user.role})
    if changed := attempt(
        form, lambda: people.change_role(user_id=user_id, **form.typed(), actor=actor(request))
    ):
        return _done(request, changed, f"{{}} now has the {changed.role} role.")
    return form_page(request, "people/person.html", form, person=user, tokens=accounts.tokens(user))


@staff(Role.ADMIN)
@require_POST
@confirmed
def act(request: HttpRequest, user_id: int, action: str) -> HttpResponse:
    service, message = ACTIONS[action]
    try:
        return _done(request, service(user_id=user_id, actor=actor(request)), message)
    except Conflict as conflict:
        messages.error(request, str(conflict))
        return redirect("person", user_id)


@staff(Role.ADMIN)
@require_POST
@confirmed
def new_link(request: HttpRequest, user_id: int) -> HttpResponse:
    link = people.issue_link(user_id=user_id, actor=actor(request))
    return _show_link(request, accounts.get(user_id), link)


@staff(Role.ADMIN)
@require_POST
def revoke_token(request: HttpRequest, user_id: int, token_id: int) -> HttpResponse:
    people.revoke_token(user_id=user_id, token_id=token_id, actor=actor(request))
    messages.success(request, "The token is revoked.")
    return redirect("person", user_id)


def _show_link(request: HttpRequest, user: User, link: str) -> HttpResponse:
    """Not by a redirect, which would have to keep the link in a cookie or the database."""
    page = render(request, "people/link.html", {"person": user, "link": link})
    return acted(page, result_path=reverse("person", args=[user.pk]))


def _done(request: HttpRequest, user: User, message: str) -> HttpResponse:
    messages.success(request, message.format(user.byline))
    stepped_down = user == signed_in(request) and not user.is_admin
    return redirect("desk") if stepped_down else redirect("person", user.pk)
