"""The `dnwm` command."""

import gc
import os
import sys
from importlib import import_module

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError, OperationalError

from dnwm import data_folder
from records import outages

# These skip Django's start-up: two need no database, and `serve` chooses its settings first.
STANDALONE = {"calculate": "records", "tally": "records", "serve": "dnwm"}
# Django's own would change an account without a role, and without an entry in the change log.
REPLACED_BY_ADDUSER = {"changepassword", "createsuperuser"}
ARGPARSE_FAILURE = 2
POSTGRESQL_PERMISSION_DENIED = "42501"
NOT_THE_OWNER = (
    "The role in DATABASE_URL is not allowed to do that, and nothing was changed."
    " Run `migrate` and `restore` as the role that owns the tables."
)


def main() -> None:
    # Not setdefault: a shell that is set up for another Django project must not redirect us.
    os.environ["DJANGO_SETTINGS_MODULE"] = "dnwm.settings"
    try:
        _run(["dnwm", *sys.argv[1:]])
    except (ImproperlyConfigured, DatabaseError, OSError) as error:
        if message := _explain(error):
            sys.exit(message)
        raise
    except SystemExit as stop:
        sys.exit(1 if stop.code == ARGPARSE_FAILURE else stop.code)


def _explain(error: Exception) -> str:
    """Blank for an error that means a bug, which keeps its traceback."""
    if isinstance(error, ImproperlyConfigured | outages.Unavailable):
        return str(error)
    if outages.is_disk_full(error):
        return outages.explain(error)
    if isinstance(error, OSError):
        return f"Cannot use {error.filename}: {error.strerror}." if error.filename else ""
    if getattr(error.__cause__, "sqlstate", None) == POSTGRESQL_PERMISSION_DENIED:
        return NOT_THE_OWNER
    # SQLite raises the plain class for a damaged file.
    if isinstance(error, OperationalError) or type(error) is DatabaseError:
        return f"The database cannot be used: {error}"
    return ""


def _run(argv: list[str]) -> None:
    command = argv[1] if len(argv) > 1 else "help"
    if command in STANDALONE:
        # Pause garbage collection during imports, to start faster.
        gc.disable()
        standalone = load_command_class(STANDALONE[command], command)
        gc.freeze()
        gc.enable()
        standalone.run_from_argv(argv)
    elif command in {"version", "--version"}:
        print(import_module("importlib.metadata").version("dnwm"))
    elif argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
    elif command in REPLACED_BY_ADDUSER:
        sys.exit("Use `dnwm adduser NAME --role ROLE`. It prints a link that sets the password.")
    else:
        if _needs_installation(command, argv):
            data_folder.prepare()
        # Django would swallow a bad setting's message and report an unknown command instead.
        import_module("dnwm.settings")
        execute_from_command_line(argv)


def _overview() -> str:
    """Django's would bury our commands among thirty of its own."""
    django.setup()
    lines = ["usage: dnwm COMMAND [OPTIONS]", ""]
    for name, app in sorted(get_commands().items()):
        if app in {"dnwm", "records"}:
            lines.append(f"  {name:<11}{load_command_class(app, name).help.partition('. ')[0]}")
    more = "`dnwm help COMMAND` explains one. `dnwm help --commands` lists Django's too."
    return "\n".join([*(line.removesuffix(".") for line in lines), "", more])


def _needs_installation(command: str, argv: list[str]) -> bool:
    options = {word.partition("=")[0] for word in argv}
    asks_for_help = command == "help" or bool(options & {"--help", "-h"})
    return not asks_for_help and not (command == "verify" and "--url" in options)
