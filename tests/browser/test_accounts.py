import pytest
from django.core.cache import cache
from playwright.sync_api import expect

from records.models import User
from records.services import installation, people
from tests.browser.checks import assert_no_sideways_scroll, assert_sound
from tests.web.people.steps import NEW_PASSWORD, PASSWORD, app_code, give_password


@pytest.fixture(autouse=True)
def served_here(live_server, settings):
    settings.SITE_URL = live_server.url
    cache.clear()


def fill(page, **answers):
    for label, text in answers.items():
        page.get_by_label(label.replace("_", " ")).first.fill(text)


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role("main").get_by_role(role, name=name).click()


def assert_problem(page, text):
    expect(page.get_by_role("alert")).to_contain_text(text)
    expect(page.get_by_role("alert")).to_be_focused()
    assert_sound(page)


def test_the_first_admin_invites_someone_who_needs_no_javascript(page, new_page, live_server):
    installation.install()
    link = people.first_admin_link()
    page.goto(link)
    assert_sound(page)
    fill(page, Username="chief", Byline="The chief", New_password="short")
    press(page, "Save and sign in")
    assert_problem(page, "at least 12 characters")
    fill(page, New_password=PASSWORD, New_password_again=PASSWORD)
    press(page, "Save and sign in")

    page.get_by_role("link", name="People", exact=True).click()
    press(page, "Invite someone", "link")
    fill(page, Username="sub@example.org")
    press(page, "Make their link")
    assert_problem(page, "Choose reporter, editor or admin")
    page.get_by_role("radio", name="Editor").check()
    press(page, "Make their link")
    assert_sound(page)

    theirs = new_page(java_script_enabled=False)
    theirs.goto(page.locator("#secret").inner_text())
    fill(theirs, Byline="<b>שלום</b> " + "w" * 180, New_password=PASSWORD)
    fill(theirs, New_password_again=PASSWORD)
    press(theirs, "Save and sign in")
    expect(theirs).to_have_url(f"{live_server.url}/desk")

    press(page, "Back to People", "link")
    assert_sound(page)
    press(page, "<b>שלום</b>", "link")
    assert_sound(page)
    press(page, "Deactivate this account")
    assert_sound(page)
    theirs.reload()
    expect(theirs.get_by_role("heading", level=1)).to_have_text("Sign in")

    page.goto(link)
    expect(page.get_by_role("heading", level=1)).to_have_text("This link no longer works")
    assert_sound(page)


def test_a_second_factor_is_set_up_then_used_by_keyboard(newsroom, page, sign_in, live_server):
    sign_in(page, give_password(newsroom.editor))
    page.goto(f"{live_server.url}/account")
    press(page, "Set up second factor", "link")
    fill(page, Password="a guess")
    press(page, "Continue")
    assert_problem(page, "not your password")
    fill(page, Password=PASSWORD)
    press(page, "Continue")

    # A camera needs dark on light, whatever the colour scheme.
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".qr-code")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".qr-code path")).to_have_css("fill", "rgb(0, 0, 0)")
    key = page.locator("#key").inner_text()
    press(page, "Turn on")
    assert_problem(page, "Enter the six digits")
    fill(page, Code_from_the_app=app_code(key))
    press(page, "Turn on")
    assert_sound(page)
    recovery_code = page.locator("#secret").inner_text().split()[0]

    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Staff sign-in").click()
    press(page, "Sign in")
    assert_problem(page, "Enter your username")
    page.get_by_label("Username").press_sequentially("editor")
    page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.type(f"{PASSWORD}\n")
    with page.expect_navigation():
        page.get_by_label("Code").press_sequentially("1\n")
    assert_problem(page, "That code is wrong")
    fill(page, Code=recovery_code)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{live_server.url}/desk")


def test_people_look_after_their_own_details_and_tokens(newsroom, page, sign_in, live_server):
    sign_in(page, newsroom.reporter.user)
    page.goto(f"{live_server.url}/account")
    press(page, "Change byline", "link")
    fill(page, Byline="reporter@example.org")
    press(page, "Save")
    assert_problem(page, "not an email address")
    fill(page, Byline="The data desk")
    press(page, "Save")

    press(page, "Create a token", "link")
    fill(page, Name="w" * 200)
    press(page, "Create token")
    assert_problem(page, "Choose how long")
    page.get_by_label("30 days").check()
    press(page, "Create token")
    assert_sound(page)
    token = page.locator("#secret").inner_text()
    assert people.user_for_token(token).byline == "The data desk"
    press(page, "Back to your account", "link")
    assert_sound(page)
    press(page, "Revoke")
    assert people.user_for_token(token) is None

    press(page, "Change password", "link")
    fill(page, New_password=NEW_PASSWORD)
    press(page, "Change password")
    assert_problem(page, "same password both times")
    fill(page, New_password=NEW_PASSWORD, New_password_again=NEW_PASSWORD)
    press(page, "Change password")
    assert User.objects.get(username="reporter").check_password(NEW_PASSWORD)


def test_a_forgotten_password_with_and_without_a_mail_server(page, live_server, settings):
    page.goto(f"{live_server.url}/sign-in")
    press(page, "Forgotten your password?", "link")
    expect(page.get_by_role("main")).to_contain_text("Ask an admin for a one-time link")
    assert_sound(page)
    settings.SENDS_EMAIL = True
    page.reload()
    press(page, "Email me a link")
    assert_problem(page, "Enter an address")


def test_the_demo_acts_as_each_role_in_one_click(installation, page):
    installation.serve("--demo")
    assert "/welcome/" not in installation.server.output
    page.goto(installation.url)
    bar = page.get_by_role("complementary", name="Demo")
    for role, hint in [("Reporter", "submitting"), ("Editor", "approving"), ("Admin", "inviting")]:
        bar.get_by_role("button", name=role).click()
        expect(page.get_by_role("navigation", name="Staff")).to_contain_text(f"Demo {role.lower()}")
        expect(bar).to_contain_text(f"Try {hint}")
        assert_no_sideways_scroll(page)
    page.goto(f"{installation.url}/desk/people/invite")
    expect(page.get_by_role("heading", level=1)).to_have_text("Invite someone")
    assert_sound(page)
    bar.get_by_role("button", name="Reader").click()
    expect(page.get_by_role("navigation", name="Staff")).to_have_count(0)
