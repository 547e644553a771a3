"""The servers that stand around dnwm in production, set up from the files in deploy/."""

import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg

from tests.servers import PASSWORD, Process, Server, installed, is_listening

DEPLOY = Path(__file__).parents[2] / "deploy"


def create_database(postgres, *, superuser=False):
    """Run database.sql, by default as a managed service's admin. Return its warnings."""
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        rights = "SUPERUSER" if superuser else "CREATEROLE CREATEDB"
        connection.execute(f"CREATE ROLE admin LOGIN {rights}")
        rules = "host dnwm dnwm,dnwm_owner all scram-sha-256\nhost all all all trust\n"
        (postgres.folder / "data/pg_hba.conf").write_text(rules)
        connection.execute("SELECT pg_reload_conf()")
    admin = postgres.url.replace("postgres@", "admin@")
    passwords = dict.fromkeys(["POSTGRES_OWNER_PASSWORD", "POSTGRES_APP_PASSWORD"], PASSWORD)
    command = [postgres.programs / "psql", admin, "--file", DEPLOY / "database.sql"]
    done = subprocess.run(command, env=os.environ | passwords, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def database_url(server, role):
    """As an operator would type it, with the password not escaped."""
    options = "?sslmode=verify-full" if server.certificate else ""
    return f"postgresql://{role}:{PASSWORD}@127.0.0.1:{server.port}/dnwm{options}"


def connect(server, role):
    return psycopg.connect(
        f"postgresql://{role}:{quote(PASSWORD, '')}@127.0.0.1:{server.port}/dnwm"
    )


class PgBouncer(Server):
    """In transaction mode, with fewer connections than it has clients."""

    def __init__(self, postgres):
        super().__init__(postgres.certificate)
        self.program = installed("pgbouncer")
        self.postgres = postgres

    def create(self):
        (self.folder / "users").write_text(f'"dnwm" "{PASSWORD}"\n')
        (self.folder / "pgbouncer.ini").write_text(f"""
[databases]
dnwm = host=127.0.0.1 port={self.postgres.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {self.port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
client_tls_sslmode = require
client_tls_cert_file = server.crt
client_tls_key_file = server.key
""")
        for name in ("users", "pgbouncer.ini"):
            (self.folder / name).chmod(0o644)

    def start(self):
        command = [self.program, "pgbouncer.ini"]
        self.process = Process(command, log=self.folder / "log", cwd=self.folder, user=self.user)
        self.process.wait_until(lambda: is_listening(self.port))

    def stop(self):
        self.process.stop()


@contextmanager
def nginx(folder, *, http_port, https_port, upstream_ports):
    """The template, with only its addresses and folders changed. Yields the command."""
    site = (DEPLOY / "nginx.conf.template").read_text()
    [upstream] = re.findall(r"server \$\{UPSTREAM\}.*", site)
    for old, new in {
        upstream: "\n".join(
            upstream.replace("${UPSTREAM}", f"127.0.0.1:{port}") for port in upstream_ports
        ),
        "${SITE_HOST}": "127.0.0.1",
        "${TLS_DIR}": folder / "tls",
        "/var/log/nginx": folder,
        "/var/www/certbot": folder / "certbot",
        "listen 80": f"listen 127.0.0.1:{http_port}",
        "listen 443": f"listen 127.0.0.1:{https_port}",
        "listen [::]:80": f"listen [::1]:{http_port}",
        "listen [::]:443": f"listen [::1]:{https_port}",
    }.items():
        site = site.replace(old, str(new))
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = "daemon off; pid nginx.pid; events {}" + (" user root;" if os.geteuid() == 0 else "")
    (folder / "nginx.conf").write_text(f"{main} http {{ {folders} {site} }}")
    command = [installed("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    process = Process(command, log=folder / "nginx.log")
    try:
        process.wait_until(lambda: is_listening(https_port))
        yield command
    finally:
        process.stop()
