"""Reading the manual's examples, and running them as a reader would."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(), re.M | re.S)


def shell(script, folder, environment):
    """Stops at the first command that fails, or that gets an HTTP error."""
    strict = 'curl() { command curl --silent --show-error --fail-with-body "$@"; }\n'
    command = ["bash", "-euo", "pipefail", "-c", strict + script]
    environment = environment | {"no_proxy": "*"}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)
