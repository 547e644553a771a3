"""Where an installation keeps its files. Asking where creates none."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from dnwm import environment

SECRET_KEY = "secret.key"
SIGNING_KEY = "signing.key"
SITE_URL = "site-url"


def path() -> Path:
    folder = environment.folder("DNWM_DATA_DIR") or Path(user_data_dir("dnwm")).resolve()
    return folder / "demo" if environment.is_demo() else folder


def uploads() -> Path:
    if shared := environment.folder("DNWM_UPLOAD_DIR"):
        # A folder of our own within it, because the sweep deletes every old file that it finds.
        return shared / "dnwm-uploads"
    return path() / "uploads"


def broker() -> Path:
    return path() / "broker"


def read(name: str) -> str:
    """Blank where there is no such file, since some commands need no installation."""
    try:
        return (path() / name).read_text().strip()
    except OSError:
        return ""


def prepare() -> None:
    """Make the folders, and Django's secret key unless the environment gives one."""
    # The database holds drafts and password hashes, even in a folder that others can list.
    os.umask(0o077)
    try:
        for folder in (path(), uploads(), broker()):
            folder.mkdir(parents=True, exist_ok=True)
        if not environment.text("DNWM_SECRET_KEY"):
            _write_once(SECRET_KEY, secrets.token_urlsafe(50))
    except OSError as error:
        place = Path(error.filename or path())
        name = "DNWM_DATA_DIR"
        if uploads().is_relative_to(place) and not (path() / "uploads").is_relative_to(place):
            name = "DNWM_UPLOAD_DIR"
        raise ImproperlyConfigured(
            f"Cannot write to {place}: {error.strerror}. "
            f"Set {name} to a folder that you can write to."
        ) from error


@contextmanager
def lock() -> Iterator[None]:
    """Have the installation to ourselves, as `serve` and `restore` must."""
    with (path() / "serve.lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ImproperlyConfigured(
                f"Another `dnwm serve` or `dnwm restore` is already using {path()}. "
                "Stop it, or set DNWM_DATA_DIR to another folder."
            ) from None
        yield


def remember_site_url(url: str) -> None:
    """Let commands that run beside `serve` print links to the address that it serves."""
    if read(SITE_URL) != url:
        (path() / SITE_URL).write_text(f"{url}\n")


def _write_once(name: str, value: str) -> None:
    if (path() / name).exists():
        return
    # Linking a finished file means that commands starting together agree on one whole key.
    with tempfile.NamedTemporaryFile("w", dir=path()) as draft, suppress(FileExistsError):
        draft.write(f"{value}\n")
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path() / name)
