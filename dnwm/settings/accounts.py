"""Who can sign in, and how."""

from email.utils import parseaddr

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from dnwm import environment
from dnwm.settings import addresses
from dnwm.settings.installation import SITE_HOST

ACCOUNTS_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "allauth",
    "allauth.account",
    "allauth.mfa",
]
ACCOUNTS_MIDDLEWARE = ["allauth.account.middleware.AccountMiddleware"]

AUTH_USER_MODEL = "records.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
_validators = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_validators}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_validators}.CommonPasswordValidator"},
    {"NAME": f"{_validators}.NumericPasswordValidator"},
    {
        "NAME": f"{_validators}.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["username", "byline", "email"]},
    },
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "desk"

ACCOUNT_ADAPTER = "records.web.people.adapter.Adapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
ACCOUNT_REAUTHENTICATION_TIMEOUT = 15 * 60
# "key" is the username, the account whose second factor is being tried, or the email address.
ACCOUNT_RATE_LIMITS = {
    "login": "30/m/ip",
    "login_failed": "10/m/ip,5/5m/key",
    "reset_password": "10/h/ip,3/h/key",
}

MFA_ADAPTER = "records.web.people.adapter.SecondFactorAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_RECOVERY_CODES_SHOW_ONCE = True
# Otherwise a code that is typed in the last seconds of its half minute fails.
MFA_TOTP_TOLERANCE = 1

_mail_url = addresses.read(
    "DNWM_EMAIL_URL",
    rf"smtp(\+tls|\+ssl)?://{addresses.USER}{addresses.HOST}/?",
    "smtp+tls://USER:PASSWORD@HOST:587, or start with smtp+ssl:// or, with no encryption, smtp://",
)
SENDS_EMAIL = bool(_mail_url)
# Never the console backend, which would put one-time links in the log.
MAILERS: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "django.core.mail.backends.dummy.EmailBackend"}
}
if _mail_url:
    _mail = Env.email_url_config(_mail_url)
    MAILERS["default"] = {
        "OPTIONS": {
            "host": _mail["EMAIL_HOST"],
            "port": _mail["EMAIL_PORT"],
            "username": _mail["EMAIL_HOST_USER"],
            "password": _mail["EMAIL_HOST_PASSWORD"],
            "use_tls": _mail.get("EMAIL_USE_TLS"),
            "use_ssl": _mail.get("EMAIL_USE_SSL"),
            "timeout": 20,
        }
    }
DEFAULT_FROM_EMAIL = environment.text("DNWM_EMAIL_FROM", f"dnwm@{SITE_HOST}")
if SENDS_EMAIL and ("\n" in DEFAULT_FROM_EMAIL or "@" not in parseaddr(DEFAULT_FROM_EMAIL)[1]):
    raise ImproperlyConfigured(
        'DNWM_EMAIL_FROM must look like desk@example.org or "The desk" <desk@example.org>.'
    )
