"""What each address in the environment becomes."""

import runpy
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from kombu.utils.url import parse_url
from redis.connection import parse_url as parse_redis_url

import dnwm.settings

MODULES = {
    "CELERY_BROKER_URL": "jobs",
    "DATABASE_URL": "storage",
    "DNWM_CACHE_URL": "storage",
    "DNWM_EMAIL_URL": "accounts",
    "DNWM_EMAIL_FROM": "accounts",
    "DNWM_PUBLISHER_NAME": "installation",
    "DNWM_SITE_URL": "installation",
    "DNWM_SOURCE_REVIEW_DAYS": "installation",
}


@pytest.fixture
def load(monkeypatch):
    for name in ("PGHOST", "PGHOSTADDR", "PGSSLMODE", "PGSSLROOTCERT"):
        monkeypatch.delenv(name, raising=False)

    def load(name, value):
        monkeypatch.setenv(name, value)
        return runpy.run_path(Path(dnwm.settings.__file__).with_name(f"{MODULES[name]}.py"))

    return load


def database(load, url):
    return load("DATABASE_URL", url)["DATABASES"]["default"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(
            (plain, plain)
            for plain in ["a/b", "25/b", "a?b", "a#b", "a@b/c", "[a]", "$a+b=", "é :"]
        ),
        ("a%2Fb%3Fc=%25", "a/b?c=%"),
    ],
)
def test_a_password_is_read_as_typed_or_percent_encoded(load, typed, meant):
    found = database(load, f"postgresql://me:{typed}@db.test:6432/dnwm?sslmode=require")
    assert [found[key] for key in ("PASSWORD", "HOST", "PORT")] == [meant, "db.test", 6432]

    found = load("DNWM_EMAIL_URL", f"smtp+tls://me@example.org:{typed}@mail.test")
    mail = [found["MAILERS"]["default"]["OPTIONS"][key] for key in ("username", "password", "host")]
    assert mail == ["me@example.org", meant, "mail.test"]

    url = f"redis://:{typed}@redis.test/1"
    assert parse_url(load("CELERY_BROKER_URL", url)["CELERY_BROKER_URL"])["password"] == meant
    cache = load("DNWM_CACHE_URL", url)["CACHES"]["default"]
    assert parse_redis_url(cache["LOCATION"])["password"] == meant


@pytest.mark.parametrize(
    ("url", "sslmode"),
    [
        ("postgresql://db.test/dnwm", "verify-full"),
        ("postgresql://one.test:5432,two.test:5433/dnwm", "verify-full"),
        ("postgresql:///dnwm?host=db.test&user=me@server", "verify-full"),
        ("postgresql:///dnwm?hostaddr=192.0.2.1", "verify-full"),
        ("postgresql:///dnwm?host=/run/postgresql,db.test", "verify-full"),
        ("postgresql://db.test/dnwm?sslmode=disable", "disable"),
        ("postgres://localhost/dnwm", None),
        ("postgresql://me@[::1]:5433/dnwm", None),
        ("postgresql:///dnwm?host=/run/postgresql", None),
        ("postgresql://%2Frun%2Fpostgresql/dnwm", None),
    ],
)
def test_only_a_database_on_this_machine_goes_unverified_by_default(load, url, sslmode):
    found = database(load, url)
    assert (found["NAME"], found["OPTIONS"].get("sslmode")) == ("dnwm", sslmode)


def test_a_path_may_hold_an_at_sign(load):
    assert database(load, "sqlite:////srv/me@work/db")["NAME"] == "/srv/me@work/db"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "postgresql://me:hunter2"),
        ("DATABASE_URL", "postgresql://me:hunter2/dnwm"),
        ("DATABASE_URL", "postgresql://me:hunter2@db.test"),
        ("DATABASE_URL", "postgresql://me:hunter2@db.test:99999/dnwm"),
        ("DATABASE_URL", "postgresql://me:hunter2@[db/dnwm"),
        ("DATABASE_URL", "postgresql://me:hunter2@db.test/dnwm?pgbouncer=true"),
        ("DATABASE_URL", "postgresql://me:12/a?hunter2=b@db.test/dnwm"),
        ("DATABASE_URL", "postgresql://me:hunter2%00@db.test/dnwm"),
        ("DATABASE_URL", "postgresql://me:hunter2\udcff@db.test/dnwm"),
        ("DATABASE_URL", "postgresql://me:hunter2@db..test/dnwm"),
        ("DATABASE_URL", "postgresql:///dnwm?password=hunter2&host=db..test"),
        ("DATABASE_URL", "postgresql://me:hunter2@db.test/dnwm?connect_timeout=soon"),
        ("DATABASE_URL", "sqlite:///"),
        ("DATABASE_URL", "sqlite:///:memory:"),
        ("DATABASE_URL", "sqlite:////srv/db?timeout=soon"),
        ("DATABASE_URL", "sqlite:////srv/db?mode=ro"),
        ("DNWM_EMAIL_URL", "smtp://me:25/hunter2"),
        ("DNWM_EMAIL_URL", "smtp://me:hunter2?a=b@mail.test"),
        ("DNWM_EMAIL_URL", "smtp://me:hunter2@mail.test:99999"),
        ("DNWM_CACHE_URL", "redis://:hunter2@redis.test/cache"),
        ("DNWM_CACHE_URL", "rediss://:hunter2@redis.test/1?ssl_cert_reqs=yes"),
        ("CELERY_BROKER_URL", "redis://:hunter2@redis.test:port/0"),
        ("CELERY_BROKER_URL", "redis://:hunter2@redis.test/0?ssl_ca_certs=/ca.pem"),
        ("CELERY_BROKER_URL", "rediss://:hunter2@redis.test/0?ssl_ca_certs=/absent/ca.pem"),
        ("DNWM_PUBLISHER_NAME", "Caf\udce9"),
        ("DNWM_SITE_URL", "https://[:::]"),
        ("DNWM_SITE_URL", "https://example.org:99999"),
        ("DNWM_SOURCE_REVIEW_DAYS", "9" * 12),
    ],
)
def test_a_bad_value_is_refused_by_name_without_its_password(load, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        load(name, value)
    assert "hunter2" not in str(refusal.value)
    assert refusal.value.__context__ is None


def test_the_sender_of_mail_must_be_an_address(load):
    load("DNWM_EMAIL_URL", "smtp://mail.test")
    for sender in ("desk@example.org", '"Desk, the Courier" <desk@example.org>'):
        assert load("DNWM_EMAIL_FROM", sender)["DEFAULT_FROM_EMAIL"] == sender
    for sender in ("The desk", "Desk, the Courier <desk@example.org>", "The\ndesk <a@example.org>"):
        with pytest.raises(ImproperlyConfigured, match="DNWM_EMAIL_FROM"):
            load("DNWM_EMAIL_FROM", sender)
