"""A server is sent nothing until it has proved its name."""

import pytest
from redis import Redis as RedisClient

from tests.mail_server import MailServer
from tests.servers import PASSWORD, Installation, Postgres, Redis
from tests.tls import make_certificate

PING_BROKER = "from celery import current_app; current_app.connection_for_write().connect()"
PING_CACHE = "from django.core.cache import cache; cache.get('key')"
PING_DATABASE = (
    "from django.db import connection; print(connection.cursor().connection.pgconn.ssl_in_use)"
)
SEND_MAIL = "from django.core.mail import send_mail; send_mail('s', 'm', None, ['a@example.org'])"


@pytest.fixture(params=["an unknown authority", "another name"])
def certificate(request, tmp_path):
    """The server's. Only `tmp_path / "trusted"` is trusted."""
    trusted = make_certificate(tmp_path / "trusted", "DNS:elsewhere.test")
    return trusted if request.param == "another name" else make_certificate(tmp_path / "unknown")


@pytest.fixture
def site(tmp_path):
    trusted = str(tmp_path / "trusted/fullchain.pem")
    with Installation(tmp_path, SSL_CERT_FILE=trusted, HOME=str(tmp_path)) as site:
        yield site


def as_if_remote(postgres):
    """With `hostaddr`, the name is checked against the certificate but never looked up."""
    return postgres.url.replace("127.0.0.1", "database.test") + "?hostaddr=127.0.0.1"


def failure(site, code, **settings):
    return site.run("shell", "--no-imports", "-c", code, check=False, **settings).stderr


def test_postgresql_on_another_host_is_verified_by_default(site, certificate):
    with Postgres(certificate) as postgres:
        refused = site.run("migrate", check=False, DATABASE_URL=as_if_remote(postgres))
    assert refused.returncode == 1
    assert "certificate" in refused.stderr


def test_postgresql_on_another_host_goes_without_tls_only_when_told_to(site, postgres):
    url = as_if_remote(postgres)
    assert "SSL was required" in site.run("migrate", check=False, DATABASE_URL=url).stderr
    site.run("migrate", DATABASE_URL=f"{url}&sslmode=disable")


def test_redis_is_verified_as_broker_and_as_cache(site, certificate):
    with Redis(certificate) as redis:
        assert "CERTIFICATE_VERIFY_FAILED" in failure(site, PING_CACHE, DNWM_CACHE_URL=redis.url)
        refusal = failure(site, PING_BROKER, CELERY_BROKER_URL=redis.url)
        assert "CERTIFICATE_VERIFY_FAILED" in refusal


def test_the_mail_server_is_verified_before_it_gets_the_password(site, certificate):
    with MailServer(certificate) as mail:
        assert "CERTIFICATE_VERIFY_FAILED" in failure(site, SEND_MAIL, DNWM_EMAIL_URL=mail.url)
    assert mail.passwords == mail.messages == []


def test_an_address_can_name_a_private_authority(site, tmp_path):
    private = make_certificate(tmp_path / "private")
    with Postgres(private) as postgres, Redis(private) as redis:
        url = f"{redis.url}?ssl_ca_certs={private.chain}"
        with RedisClient.from_url(url) as client:
            client.config_set("requirepass", PASSWORD)
        url = url.replace("://", f"://:{PASSWORD}@")
        done = site.run(
            *("shell", "--no-imports", "-c", f"{PING_DATABASE}; {PING_BROKER}; {PING_CACHE}"),
            DATABASE_URL=f"{as_if_remote(postgres)}&sslrootcert={private.chain}",
            CELERY_BROKER_URL=url,
            DNWM_CACHE_URL=url,
        )
    assert done.stdout == "True\n"
