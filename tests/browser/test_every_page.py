"""Every page is accessible and fits a phone. A new one fails here until the tour reaches it."""

import re
from pathlib import Path

from django.core.cache import cache
from django.test import Client, override_settings

from dnwm.http import errors
from records.services import previews
from records.web import staff
from tests.browser.checks import assert_sound
from tests.newsroom import document
from tests.test_routes import EXPECTED, Caller, address, arguments, routes  # noqa: F401
from tests.web.people import steps
from tests.web.reading import at
from tests.web.tallies.steps import BLANK, Steps, file

TEMPLATES = Path(__file__).parents[2] / "templates"


def page_templates():
    """Those that extend another, and that none extends. The draft form is both page and parent."""
    parents = {
        path.relative_to(TEMPLATES).as_posix(): found[1]
        for path in TEMPLATES.rglob("*.html")
        if (found := re.match(r'{% extends "(.+?)"', path.read_text()))
    }
    parts = {name for name in parents if name.startswith("uncounted/")}
    return parents.keys() - parts - (set(parents.values()) - {"drafting/draft.html"})


def by_route(newsroom, values):
    """Each form sent empty, which shows it with its errors, and then each page."""
    public, admin = Caller(newsroom, "public"), Caller(newsroom, "admin")
    for method in ("POST", "GET"):
        for name, parameters in routes():
            if method in EXPECTED[name] and not name.startswith("api:"):
                caller = public if EXPECTED[name][method][0] == "public" else admin
                yield caller.send(method, address(name, parameters, values))
    yield admin.send("GET", at("account_logout"))
    for name in ("claim", "plan"):
        yield admin.send("GET", at("edit_evaluation", newsroom.draft(document(name))))
    yield admin.send("GET", at("review_evaluation", newsroom.submit(newsroom.draft())))
    held = newsroom.approve(newsroom.submit(newsroom.draft()), hold=True)
    yield admin.send("GET", at("release_evaluation", held))
    yield public.send("GET", newsroom.on_newest(previews.share, held).url)
    yield public.send("POST", at("add_source"))


def of_accounts(newsroom):
    yield Client().get(at("welcome", "spent"))
    with override_settings(SENDS_EMAIL=True):
        for email in ("", "nobody@example.org"):
            yield Client().post(at("account_reset_password"), {"email": email})
    admin = steps.sign_in("admin")
    yield admin.post(at("new_token"), {"name": "Laptop", "days": "30"})
    steps.turn_on_second_factor(admin)
    for name in ("mfa_deactivate_totp", "mfa_view_recovery_codes", "new_recovery_codes"):
        yield admin.get(at(name))
    yield steps.sign_in("admin").get(at("mfa_authenticate"))


def of_a_tally(newsroom):
    tab = Steps(newsroom)
    yield tab.to_threshold().count().response
    for step in ("columns", "meanings", "threshold"):
        yield tab.go(step).response
    yield tab.upload(file("empty.csv", "")).response
    tab.upload(file("w.csv", "id,z_wm,z_human\n1,5,1\n2,3,2\nMean,4,1.5\n")).press("Continue")
    tab.choose("Sort of text", "Watermarked", within="z_wm").choose(BLANK, "Unresolved")
    yield tab.choose("Sort of text", "Not", within="z_human").press("Continue").count().response
    tab.has_worker = False
    yield tab.upload(file("kgw_long.csv")).response


def tour(newsroom, values, request):
    """The first answer that shows each template."""
    shown = {}
    for response in (*by_route(newsroom, values), *of_accounts(newsroom), *of_a_tally(newsroom)):
        for template in response.templates:
            shown.setdefault(template.name, response)
    for path in TEMPLATES.glob("[45][0-9][0-9].html"):
        shown[path.name] = errors.refusal(request, int(path.stem), "What went wrong.")
    shown["desk/interrupted.html"] = staff.offer_to_resend(request, "desk/interrupted.html", 409)
    shown["403_csrf.html"] = Client(enforce_csrf_checks=True).post(at("account_login"))
    return shown


def test_every_page_is_sound(newsroom, request, rf, page, live_server, settings, tmp_path):
    settings.UPLOAD_DIR = tmp_path
    cache.clear()
    shown = tour(newsroom, request.getfixturevalue("arguments"), rf.get("/"))
    assert page_templates() - shown.keys() == set()

    def answer(route):
        if route.request.is_navigation_request():
            route.fulfill(body=shown[name].content, content_type="text/html")
        else:
            route.fulfill(status=204)  # A page that polls stays as it is.

    page.route(lambda url: "/static/" not in url, answer)
    for name in sorted(page_templates()):
        page.goto(f"{live_server.url}/{name}")
        assert_sound(page)
