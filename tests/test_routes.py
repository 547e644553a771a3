"""Every URL, as the public and as each role. A new route fails here until it has a row below."""

import pytest
from django.core.cache import cache
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from dnwm.http.middleware import UPLOAD_PATHS
from records.models import ChangeLogEntry, Job
from records.services import people, reports, stories
from records.web.public import crawlers
from tests.newsroom import READER, document
from tests.web.people.steps import give_password, sign_in

CALLERS = ["public", "reporter", "editor", "admin"]
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
PRIVATE = "embargoed"

# A URL's name, the least role that it admits, and what it answers to each method with an empty
# form or `{}`. Lesser roles must be turned away. Give a name two rows if its methods' roles differ.
TABLE = """
register                 public    GET 200
calculator               public    GET 200  POST 422
figure_questions         public    GET 200
record                   public    GET 200
record_history           public    GET 200
record_edition           public    GET 200
record_chart             public    GET 200
record_png               public    GET 200
record_embed             public    GET 200
oembed                   public    GET 422
report_error             public    GET 200  POST 422
report_sent              public    GET 200
corrections              public    GET 200
corrections_feed         public    GET 200
method                   public    GET 200
api_reference            public    GET 200
sitemap                  public    GET 200
sitemap_pages            public    GET 200
sitemap_records          public    GET 200
robots                   public    GET 200
favicon                  public    GET 302
healthz                  public    GET 200

account_login            public    GET 200/302  POST 200/302
mfa_authenticate         public    GET 302  POST 302
account_reset_password   public    GET 200
sign_in_status           public    GET 200
account_logout           public    GET 302/200  POST 302
preview                  public    GET 404
welcome                  public    GET 200  POST 422

desk                     reporter  GET 200
evaluations              reporter  GET 200
evaluation               reporter  GET 200
new_evaluation           reporter  GET 200  POST 302
import_evaluation        reporter  GET 200  POST 422
start_counted            reporter  POST 409
add_example              reporter  POST 302
edit_evaluation          reporter  GET 200  POST 400
copy_evaluation          reporter  GET 200  POST 302
check_evaluation         reporter  GET 200  POST 422
review_evaluation        reporter  GET 302
discard_evaluation       reporter  GET 200  POST 422
evaluation_thread        reporter  GET 200  POST 422
evaluation_previews      reporter  GET 200  POST 422
end_previews             reporter  POST 302
evaluation_log           reporter  GET 200
evaluation_log_csv       reporter  GET 200
change_log               reporter  GET 200
change_log_csv           reporter  GET 200
sources                  reporter  GET 200
source                   reporter  GET 200
source_progress          reporter  GET 200
stories                  reporter  GET 200  POST 422
check_story              reporter  GET 200  POST 302
remove_story             reporter  POST 302
enter_report             reporter  GET 200  POST 422
new_tally                reporter  GET 200  POST 422
tally                    reporter  GET 404
tally_columns            reporter  GET 404  POST 404
tally_meanings           reporter  GET 404  POST 404
tally_threshold          reporter  GET 404  POST 404
tally_rows               reporter  GET 404  POST 404
tally_preview            reporter  GET 404  POST 404
tally_mapping            reporter  GET 404
abandon_tally            reporter  POST 404

review_evaluation        editor    POST 422
release_evaluation       editor    GET 302  POST 302
add_note                 editor    GET 200  POST 422
withdraw_record          editor    GET 200  POST 422
confirm_record           editor    GET 200  POST 422
confirm_records          editor    GET 200  POST 422
redact_evaluation        editor    GET 200  POST 422
add_source               reporter  GET 200  POST 422
source                   editor    POST 422
correct_source           editor    GET 200  POST 422
redact_source            editor    GET 200  POST 422
retry_job                editor    POST 302
reports                  editor    GET 200
report                   editor    GET 200  POST 422
erase_contact            editor    GET 200  POST 302

account                  reporter  GET 200
account_details          reporter  GET 200  POST 422
account_change_password  reporter  GET 200  POST 422
account_reauthenticate   reporter  GET 200  POST 200
switch_mail              reporter  POST 302
new_token                reporter  GET 200  POST 422
revoke_token             reporter  POST 404
mfa_activate_totp        reporter  GET 200  POST 200
mfa_deactivate_totp      reporter  GET 302  POST 302
mfa_view_recovery_codes  reporter  GET 404
new_recovery_codes       reporter  GET 302  POST 302

site_status              admin     GET 200
people                   admin     GET 200
publisher                admin     GET 200  POST 422
regenerate_exports       admin     POST 302
keep_exports             admin     POST 302
redact_publisher         admin     GET 200  POST 422
invite                   admin     GET 200  POST 422
person                   admin     GET 200  POST 422
new_link                 admin     POST 200
revoke_their_token       admin     POST 302
deactivate               admin     POST 302
reactivate               admin     POST 302
reset_second_factor      admin     POST 302

api:records                    public    GET 200
api:record                     public    GET 200
api:record_csv                 public    GET 200
api:findings                   public    GET 200
api:edition                    public    GET 200
api:record-reports             public    POST 422
api:record-receipt             public    GET 200
api:corrections                public    GET 200
api:corrections_csv            public    GET 200
api:dataset_jsonl              public    GET 200
api:dataset_csv                public    GET 200
api:calculator-list            public    POST 422
api:changes                    public    GET 200
api:change_export              public    GET 200
api:checkpoint                 public    GET 200
api:key                        public    GET 200
api:inclusion                  public    GET 422
api:consistency                public    GET 422
api:source-list                public    GET 200
api:source-detail              public    GET 200
api:schema                     public    GET 200
api:document_schema            public    GET 200
api:export_schema              public    GET 200

api:evaluation-list            reporter  GET 200  POST 201
api:evaluation-detail          reporter  GET 200  PUT 428
api:evaluation-revision        reporter  GET 200
api:changelog-log              reporter  GET 200
api:thread-comments            reporter  GET 200  POST 422
api:thread-previews            reporter  POST 422  DELETE 200
api:editorial-submit           reporter  POST 422
api:editorial-discard          reporter  POST 422
api:staff-reports              reporter  POST 422
api:unconfirmed-list           reporter  GET 200
api:used-stories               reporter  GET 200  PUT 422
api:unchecked-list             reporter  GET 200
api:unchecked-check            reporter  POST 200
api:log-list                   reporter  GET 200
api:tally-list                 reporter  POST 415
api:tally-detail               reporter  GET 404

api:editorial-approve          editor    POST 422
api:editorial-hold             editor    POST 422
api:editorial-release          editor    POST 422
api:editorial-return           editor    POST 422
api:editorial-notes            editor    POST 422
api:editorial-withdraw         editor    POST 422
api:editorial-redact-preview   editor    POST 422
api:editorial-redact           editor    POST 422
api:editorial-confirm          editor    POST 422
api:unconfirmed-confirm        editor    POST 422
api:source-list                reporter  POST 422
api:source-reviews             editor    POST 422
api:source-detail              editor    PATCH 422
api:source-redact-preview      editor    POST 422
api:source-redact              editor    POST 422
api:report-list                editor    GET 200
api:report-figures             editor    GET 200
api:report-detail              editor    GET 200
api:report-close               editor    POST 422
api:report-contact             editor    DELETE 200
api:job-list                   editor    GET 200
api:job-detail                 editor    GET 200
api:job-retry                  editor    POST 200

api:publisher                  admin     GET 200  PUT 422
api:publisher_redact           admin     POST 422
api:publisher_redact_preview   admin     POST 422
"""

# "200/302" is the answer to the public, then to anyone who is signed in.
EXPECTED = {}
for name, role, *answers in filter(None, map(str.split, TABLE.splitlines())):
    for method, statuses in zip(answers[::2], answers[1::2], strict=True):
        EXPECTED.setdefault(name, {})[method] = (role, [int(each) for each in statuses.split("/")])


def routes(resolver=None, prefix="", inherited=()):
    """The name and parameters of every route."""
    for each in (resolver or get_resolver()).url_patterns:
        parameters = (*inherited, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            yield from routes(each, f"{each.namespace}:" if each.namespace else prefix, parameters)
        else:
            yield f"{prefix}{each.name}", parameters


@pytest.fixture
def arguments(newsroom):
    """A value for each path parameter. A key of (route, parameter) wins over a parameter alone."""
    cited = {"sources": ["synthid-toolkit"]}
    record = newsroom.publish(document("kgw", **cited))
    newsroom.save(record, document("kgw", title=PRIVATE, **cited))
    newsroom.draft(document(title=PRIVATE))
    newsroom.act(stories.replace, record, urls=[f"https://example.org/{PRIVATE}"])
    stories.flag([record.pk], "corrected")
    newsroom.review_source("synthid-toolkit", "changed")
    newsroom.work()
    Job.objects.update(state=Job.State.FAILED)
    report = dict.fromkeys(["formula", "evidence", "contact"], PRIVATE)
    report = reports.receive(record_id=record.pk, data=report, client="", actor=READER)
    people.change_details(byline="A reporter", email=f"{PRIVATE}@x.org", actor=newsroom.reporter)
    colleague = newsroom.other_editor
    newsroom.token(colleague)
    link = people.issue_link(user_id=colleague.user.pk, actor=newsroom.admin)
    return {
        **dict.fromkeys(["id", "record_id", "evaluation_id", "tally_id"], record.pk),
        **dict.fromkeys(["n", "number"], 1),
        "index": 0,
        **dict.fromkeys(["story", "story_id"], record.stories.get().pk),
        "block": (record.live.pk - 1) // crawlers.BLOCK,
        **dict.fromkeys(["job", "job_id"], Job.objects.get().pk),
        "slug": "synthid-toolkit",
        "reference": report.reference,
        "user_id": colleague.user.pk,
        "token_id": colleague.user.tokens.get().pk,
        "secret": link.rpartition("/")[2],
        ("record_chart", "name"): "rates",
        ("add_example", "name"): "kgw",
    }


def address(name, parameters, arguments):
    values = {each: arguments.get((name, each)) or arguments[each] for each in parameters}
    return reverse(name, kwargs=values)


class Caller:
    """Sends a token to the API, and a session to pages. Nothing that it does lasts."""

    def __init__(self, newsroom, role):
        self.role, self.cookies, self.bearer = role, "", ""
        self.client = Client(raise_request_exception=False)
        if role != "public":
            actor = getattr(newsroom, role)
            browser = sign_in(give_password(actor).username)
            self.cookies = f"sessionid={browser.cookies['sessionid'].value}"
            self.bearer = f"Bearer {newsroom.token(actor)}"

    def send(self, method, url):
        if url.startswith("/api/v1/"):
            request = {"data": "{}", "headers": {"Authorization": self.bearer}}
            request["content_type"] = "application/json"
        else:
            request = {"headers": {"Cookie": self.cookies}}
        self.client.cookies.clear()
        with transaction.atomic():
            logged = ChangeLogEntry.objects.count()
            response = self.client.generic(method, url, **request)
            response.body = response.getvalue().decode(errors="replace")
            response.wrote = ChangeLogEntry.objects.count() != logged
            transaction.set_rollback(True)
        return response

    def refusal(self, method, url):
        if self.role != "public":
            return 403
        if url.startswith("/api/v1/"):
            return 401
        # A POST gets a page that keeps what was typed, but an upload is turned away unread.
        return 403 if method == "POST" and url not in UPLOAD_PATHS else 302


def faults(caller, name, method, url):
    rows, response = EXPECTED[name], caller.send(method, url)
    # A method with no row may be refused, or be answered as a GET is.
    role, statuses = rows.get(method) or rows.get("GET") or next(iter(rows.values()))
    admitted = CALLERS.index(caller.role) >= CALLERS.index(role)
    allowed = {statuses[0 if caller.role == "public" else -1]}
    if not admitted:
        allowed = {caller.refusal(method, url)}
    if response.status_code not in allowed and (method in rows or response.status_code != 405):
        yield f"answered {response.status_code}, not {allowed.pop()}"
    if response.wrote and not (admitted and method in rows and method != "GET"):
        yield "changed something"
    if PRIVATE in response.body and not (admitted and caller.role != "public"):
        yield "showed private text"
    may_be_stored = "no-store" not in response.get("Cache-Control", "")
    if role != "public" and response.status_code < 300 and may_be_stored:
        yield "may be cached"


def test_every_route_has_one_name_and_a_row():
    assert sorted(name for name, _ in routes()) == sorted(EXPECTED)


@pytest.mark.parametrize("role", CALLERS)
def test_every_route_answers_each_role_as_expected(newsroom, arguments, role):
    cache.clear()
    caller, found = Caller(newsroom, role), []
    for name, parameters in routes():
        assert name in EXPECTED, f"Add a row for {name} to the table."
        url = address(name, parameters, arguments)
        for method in METHODS:
            found += [f"{name}: {method} {fault}" for fault in faults(caller, name, method, url)]
    assert not found, "\n".join(found)


def test_a_session_is_no_use_to_the_api_nor_a_token_to_pages(newsroom, client):
    bearer = {"Authorization": f"Bearer {newsroom.token(newsroom.admin)}"}
    assert client.get("/desk/people", headers=bearer).status_code == 302
    client.force_login(newsroom.admin.user)
    assert client.get("/api/v1/evaluations").status_code == 401


def test_no_staff_page_takes_a_post_from_another_site(newsroom, arguments):
    browser = Client(enforce_csrf_checks=True, headers={"Origin": "https://example.org"})
    browser.force_login(newsroom.admin.user)
    for name, parameters in routes():
        role, _ = EXPECTED[name].get("POST", ("public", None))
        if role != "public" and not name.startswith("api:"):
            assert browser.post(address(name, parameters, arguments)).status_code == 403, name
