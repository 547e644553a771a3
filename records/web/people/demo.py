"""One click to act as each role. Only the demo routes to this."""

from django.contrib.auth import login, logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from records.models import Role
from records.selectors import people


@require_POST
def act_as(request: HttpRequest) -> HttpResponse:
    role = request.POST.get("role", "")
    if role == "reader":
        logout(request)
        return redirect("/")
    user = people.find(role) if role in Role.values else None
    if user is None or not user.is_active:
        detail = "Nobody active has that name. To reactivate someone, act as the admin."
        return render(request, "403.html", {"detail": detail}, status=403)
    login(request, user)
    return redirect("desk")
