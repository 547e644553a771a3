"""Every setting comes from the environment; docs/operations.md lists them.

Importing this package creates no file, and stays light enough for `calculate` and `tally`.
"""

from dnwm.settings.accounts import *  # noqa: F403
from dnwm.settings.api import *  # noqa: F403
from dnwm.settings.installation import *  # noqa: F403
from dnwm.settings.jobs import *  # noqa: F403
from dnwm.settings.storage import *  # noqa: F403
from dnwm.settings.web import *  # noqa: F403
