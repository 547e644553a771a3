"""What can be checked of the Compose file and the systemd units without starting them."""

import re

import yaml

from dnwm.http.middleware import UPLOAD_PATHS
from records.domain.input.parsing import MAX_EXPORT_BYTES
from tests.manual import PAGES, ROOT

DEPLOY = ROOT / "deploy"
COMPOSE = (DEPLOY / "compose.yaml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]


def test_compose_passes_on_every_setting_that_makes_sense_in_a_container():
    settings = set(re.findall(r"^\| `([A-Z]+_\w+)` \|", PAGES["operations.md"].read_text(), re.M))
    left_out = settings - set(SERVICES["web"]["environment"])
    assert left_out == {"DNWM_DATA_DIR", "DNWM_UPLOAD_DIR", "DNWM_DEMO"}


def test_the_example_sets_every_variable_that_compose_needs_in_single_quotes():
    lines = re.findall(r"^(\w+)=(.*)", (DEPLOY / "env.example").read_text(), re.M)
    assert set(re.findall(r"\$\{(\w+)", COMPOSE)) <= {name for name, _ in lines}
    assert [name for name, value in lines if not re.fullmatch("'.*'", value)] == []


def test_only_migrate_and_restore_connect_as_the_owner():
    owners = {name for name, service in SERVICES.items() if "OWNER_PASSWORD" in str(service)}
    assert owners == {"postgres", "migrate", "restore"}


def test_every_containers_log_is_rotated():
    assert {service["logging"]["driver"] for service in SERVICES.values()} == {"local"}


def test_each_unit_has_a_home_that_it_may_read_and_can_write_shared_uploads():
    for name in ("dnwm-migrate.service", "dnwm@.service"):
        unit = set((DEPLOY / "systemd" / name).read_text().splitlines())
        assert {"StateDirectory=dnwm", "Environment=HOME=/var/lib/dnwm"} <= unit
        assert "ReadWritePaths=-/srv/dnwm" in unit


def test_nginx_lets_through_every_body_that_dnwm_takes():
    nginx = (DEPLOY / "nginx.conf.template").read_text()
    [megabytes] = re.findall(r"client_max_body_size (\d+)m;", nginx)
    assert int(megabytes) * 2**20 > MAX_EXPORT_BYTES
    [unlimited] = re.findall(r"location ~ (\S+) \{", nginx)
    assert [path for path in UPLOAD_PATHS if not re.match(unlimited, path)] == []
