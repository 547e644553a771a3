"""Who can sign in, and how."""

ACCOUNTS_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
]
ACCOUNTS_MIDDLEWARE: list[str] = []

AUTH_USER_MODEL = "records.User"
