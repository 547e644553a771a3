"""The Celery application."""

import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dnwm.settings")

app = Celery("dnwm")
app.config_from_object("django.conf:settings", namespace="CELERY")
# The current app is per thread; web threads fall back on the default one.
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: object) -> None:
    """Having a receiver stops Celery from replacing the formatter that keeps logs discreet."""
