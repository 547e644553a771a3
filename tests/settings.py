"""The product's settings, in a data folder that belongs to this pytest process alone."""

import atexit
import os
import shutil
import tempfile

from dnwm import data_folder

# Only the choice of database is taken from the shell, so that no test touches a real installation.
for name in [name for name in os.environ if name.startswith(("DNWM_", "CELERY_"))]:
    del os.environ[name]
os.environ["DNWM_DATA_DIR"] = tempfile.mkdtemp(prefix="dnwm-tests-")
atexit.register(shutil.rmtree, os.environ["DNWM_DATA_DIR"], ignore_errors=True)
data_folder.prepare()

from dnwm.settings import *  # noqa: E402, F403
from dnwm.settings import DATA_DIR, DATABASES, MIDDLEWARE  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # In a file, because threads and triggers behave differently in memory.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_dnwm_{os.getpid()}"}

# It queries once a second, which would upset the tests that count queries.
MIDDLEWARE.remove("dnwm.http.health.require_triggers")
# It reads ahead, which would hide from a test how a view streams.
MIDDLEWARE.remove("dnwm.http.downloads.limit_downloads")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client indexes every static file before its first request.
WHITENOISE_AUTOREFRESH = True
