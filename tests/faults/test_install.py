"""Installed outside the checkout, dnwm does the same job with its styles intact.

The new environment borrows this one's dependencies, so that the tests need no network.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.faults.publishing import Publisher
from tests.servers import Installation

CHECKOUT = Path(__file__).parents[2]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def from_a_wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, CHECKOUT, cwd=folder)
    [wheel] = folder.glob("*.whl")
    return wheel


def from_a_git_url(folder):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    # A repository of the files as they are now, which the checkout's own may not be.
    source = folder / "source"
    shutil.copytree(CHECKOUT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    git = ["git", "-c", "user.name=Tests", "-c", "user.email=tests@example.org"]
    for step in ("init", "add .", "commit --no-gpg-sign --no-verify --message Source"):
        run(*git, *step.split(), cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [from_a_wheel, from_a_git_url])
def test_an_installed_copy_publishes_a_record_and_serves_its_styles(tmp_path, package):
    home = tmp_path / "an environment"
    venv.create(home, symlinks=True)
    [packages] = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [home / "bin/python", "-m", "pip"]
    run(*pip, "install", "--ignore-installed", *OFFLINE, package(tmp_path), cwd=tmp_path)
    added = {path.name for path in packages.iterdir() if path.suffix not in {".pth", ".dist-info"}}
    assert added == {"dnwm", "records"}

    with Installation(tmp_path / "elsewhere", program=[home / "bin/dnwm"]) as site:
        assert str(packages) in site.run("findstatic", "css/site.css").stdout
        site.serve()
        page = site.client.get(f"/records/{Publisher(site).publish()}").raise_for_status().text
        assert "96.77%" in page
        assets = set(re.findall(r'(?:href|src)="/static/([^"?#]+)', page))
        assert "css/site.css" in assets
        for asset in assets:
            served = site.client.get(f"/static/{asset}").content
            assert served == (CHECKOUT / "static" / asset).read_bytes()
