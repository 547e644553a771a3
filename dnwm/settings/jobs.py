"""Celery. A message is only a wake-up: the sweep finds whatever work a lost one stood for."""

from typing import Any

from dnwm import data_folder, environment
from dnwm.settings import addresses

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if environment.text("CELERY_BROKER_URL", "filesystem://").startswith("filesystem://"):
    CELERY_BROKER_URL = "filesystem://localhost"  # kombu warns if there is no host.
    CELERY_BROKER_TRANSPORT = "dnwm.backends.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(data_folder.broker()),
        "data_folder_out": str(data_folder.broker()),
        "control_folder": str(data_folder.broker()),
        # Short, because each step of a tally in the browser waits for it.
        "polling_interval": 0.05,
    }
else:
    CELERY_BROKER_URL = addresses.redis("CELERY_BROKER_URL", socket_scheme="redis+socket")
    # A sender gives up at once when the broker is down. Workers keep trying, below.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "max_retries": 0,
        "socket_connect_timeout": 0.5,
        "socket_timeout": 1,
    }

# Celery prefers the CELERY_BROKER_URL variable to our setting, but not to these.
CELERY_BROKER_READ_URL = CELERY_BROKER_WRITE_URL = CELERY_BROKER_URL
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None

CELERY_IMPORTS = ["records.tasks"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# Threads, because a process of Celery's own pool cannot start the child that reads a tally.
CELERY_WORKER_POOL = "threads"
TALLIES_AT_ONCE = environment.whole_number("DNWM_WORKER_THREADS", 4)
# The two more are for other jobs and the sweep.
CELERY_WORKER_CONCURRENCY = TALLIES_AT_ONCE + 2

# The only schedule: it sends records.sweep every 10 seconds.
CELERY_BEAT_SCHEDULER = "dnwm.backends.scheduler:Scheduler"
