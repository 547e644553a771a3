"""Applications, middleware, templates, static files and the browser's security rules."""

from pathlib import Path

from django.utils.csp import CSP

from dnwm import environment
from dnwm.settings.accounts import ACCOUNTS_APPS, ACCOUNTS_MIDDLEWARE
from dnwm.settings.api import API_APPS, API_MIDDLEWARE
from dnwm.settings.installation import HTTPS, SITE_HOST, SITE_URL

_package = Path(__file__).resolve().parent.parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "dnwm",
    "records",
    *ACCOUNTS_APPS,
    *API_APPS,
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    *API_MIDDLEWARE,
    "dnwm.http.health.require_triggers",
    "dnwm.http.downloads.limit_downloads",
    "dnwm.http.middleware.limit_body",
    # Requests to the API stop here. The rest is for pages.
    "dnwm.http.middleware.answer_api_directly",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    *ACCOUNTS_MIDDLEWARE,
    "dnwm.http.middleware.refuse_anonymous_uploads",
    "records.web.once.ActOnceMiddleware",
]

ROOT_URLCONF = "dnwm.urls"
WSGI_APPLICATION = "dnwm.wsgi.application"
WEB_PROCESSES = environment.whole_number("DNWM_WEB_PROCESSES", 2)
WEB_THREADS = environment.whole_number("DNWM_WEB_THREADS", 6)
# Large downloads at once in each process. The other threads are kept for everything else.
WEB_DOWNLOADS = max(1, WEB_THREADS - 2)

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "records.web.context.site",
            ],
        },
    },
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
# Served from where they are, so that no collectstatic step is needed.
WHITENOISE_USE_FINDERS = True

DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
MAX_UPLOAD_SIZE = 2**30
# Room for 200 conditions, each with every field filled in or a file for each cohort.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 40_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000

ALLOWED_HOSTS = [f"[{SITE_HOST}]" if ":" in SITE_HOST else SITE_HOST]
ALLOWED_HOSTS += ["localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "records.web.staff.csrf_failure"

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
    "object-src": [CSP.NONE],
}

if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = SITE_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Not `preload`: browsers take months to undo it, so it is for the domain's owner to choose.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True
