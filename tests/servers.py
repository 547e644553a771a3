"""Real processes for tests: dnwm itself, and throwaway PostgreSQL and Redis servers.

`python -m tests.servers COMMAND...` runs a command with DATABASE_URL set to a throwaway server.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest

# As a password manager or `openssl rand -base64` might make it.
PASSWORD = "12/hun?ter@2#$+="


def pytest_configure():
    """Unwind on SIGTERM as on Ctrl-C, or a timeout would leave servers running."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, *, seconds=60, every=0.1):
    """Return the first true answer of `condition`, or fail."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} seconds"
        time.sleep(every)
    return answer


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def installed(program):
    """Its path. Without it, the test is skipped."""
    found = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    return found or pytest.skip(f"{program} is not installed")


class Process:
    """A program in its own process group, with its output in a file."""

    def __init__(self, command, *, log, **options):
        self.log = log
        with log.open("ab") as output:
            self.popen = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **options,
            )
        self.pid = self.popen.pid

    @property
    def output(self):
        return self.log.read_text()

    def wait_until(self, condition):
        wait_for(lambda: condition() or self.popen.poll() is not None, seconds=120)
        assert self.popen.poll() is None, self.output
        return self

    def stop(self, number=signal.SIGTERM):
        """Signal this process alone, and return its exit status."""
        self.popen.send_signal(number)
        try:
            return self.popen.wait(30)
        finally:
            self.popen.kill()


class Installation:
    """dnwm in a folder of its own, on a free port. Keyword arguments are environment variables.

    with Installation(tmp_path) as site:
        site.serve()
        site.api("editor").post("sources", json=...)
        site.client.get("/calculator")
    """

    def __init__(self, folder, *, program=None, **environment):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.program = program or [Path(sys.executable).with_name("dnwm")]
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        ours = ("DNWM_", "DJANGO_", "CELERY_", "DATABASE_URL")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.environment |= {"DNWM_DATA_DIR": str(self.data), **environment}
        self.folder.mkdir(parents=True, exist_ok=True)
        self._cleanup = ExitStack()
        self._tokens = {}
        self.client = self._client(self.url)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self._cleanup.close()
        for log in sorted(self.folder.glob("*.log"), key=os.path.getmtime):
            print(f"--- {log.name}\n{log.read_text()[-4000:]}")

    def run(self, *arguments, check=True, input=None, **environment):
        """Run a dnwm command to its end."""
        result = subprocess.run(
            [str(word) for word in (*self.program, *arguments)],
            env=self.environment | environment,
            cwd=self.folder,
            input=input,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    def start(self, *arguments, **environment):
        """Start a dnwm command that keeps running."""
        process = Process(
            [*self.program, *arguments],
            log=self.folder / f"{arguments[0]}-{secrets.token_hex(3)}.log",
            env=self.environment | environment,
            cwd=self.folder,
        )
        self._cleanup.callback(process.stop, signal.SIGKILL)
        return process

    def serve(self, *arguments):
        """Start `dnwm serve`, kept as `self.server`, and wait until it says that it is ready."""
        self.server = self.start("serve", "--port", self.port, *arguments)
        return self.server.wait_until(lambda: "Ctrl-C" in self.server.output)

    def token(self, role, name=None):
        """The API token of a person, who is added on first use."""
        name = name or f"the-{role}"
        if name not in self._tokens:
            added = self.run("adduser", name, "--role", role, "--token")
            self._tokens[name] = added.stdout.split()[-1]
        return self._tokens[name]

    def api(self, role=None, name=None):
        """A client for /api/v1/, as the public or as someone with this role."""
        headers = {"Authorization": f"Bearer {self.token(role, name)}"} if role else {}
        return self._client(f"{self.url}/api/v1/", headers=headers)

    def _client(self, url, **options):
        client = httpx.Client(base_url=url, timeout=60, trust_env=False, **options)
        self._cleanup.callback(client.close)
        return client


class Server:
    """A database or broker on loopback that a test may stop, and start again with its data.

    Given a certificate from `tests.tls`, it speaks TLS.
    """

    def __init__(self, certificate=None):
        self.certificate = certificate
        # PostgreSQL and PgBouncer refuse to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="dnwm-server-"))
        self.port = free_port()
        if self.certificate:
            shutil.copy(self.certificate.chain, self.folder / "server.crt")
            shutil.copy(self.certificate.key, self.folder / "server.key")
        if self.user:
            for path in (self.folder, *self.folder.iterdir()):
                shutil.chown(path, self.user)
        self.create()
        self.start()
        return self

    def __exit__(self, *failure):
        self.stop()
        shutil.rmtree(self.folder)

    def create(self):
        pass


class Postgres(Server):
    def __init__(self, certificate=None):
        super().__init__(certificate)
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian[-1] if debian else None)
        if not initdb:
            pytest.skip("PostgreSQL is not installed")
        self.programs = Path(initdb).resolve().parent

    @property
    def url(self):
        return f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    def create(self):
        command = [self.programs / "initdb", "-D", "data", "-U", "postgres", "-A", "trust"]
        command += ["--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def start(self):
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port]
        command += ["-k", "", "-c", "fsync=off"]
        if self.certificate:
            command += ["--ssl=on", "--ssl_cert_file=../server.crt", "--ssl_key_file=../server.key"]
        self.process = Process(command, log=self.folder / "log", cwd=self.folder, user=self.user)
        self.process.wait_until(self._answers)

    def stop(self):
        """Without a checkpoint, as in a crash."""
        self.process.stop(signal.SIGQUIT)

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class Redis(Server):
    def __init__(self, certificate=None):
        super().__init__(certificate)
        self.program = installed("redis-server")

    @property
    def url(self):
        return f"{'rediss' if self.certificate else 'redis'}://127.0.0.1:{self.port}/0"

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--save", ""]
        if self.certificate:
            command += ["--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", "server.crt", "--tls-key-file", "server.key"]
        else:
            command += ["--port", self.port]
        self.process = Process(command, log=self.folder / "log", cwd=self.folder)
        self.process.wait_until(lambda: is_listening(self.port))

    def stop(self):
        self.process.stop(signal.SIGKILL)


@contextmanager
def new_database(server_url):
    """The address of an empty database on that PostgreSQL server."""
    name = f"test_dnwm_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(server_url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def new_installation(folder, **environment):
    """An installation on whichever kind of database the suite is running on."""
    with ExitStack() as stack:
        if os.environ.get("DATABASE_URL", "").startswith("postgres"):
            database = stack.enter_context(new_database(os.environ["DATABASE_URL"]))
            environment = {"DATABASE_URL": database, **environment}
        yield stack.enter_context(Installation(folder, **environment))


@pytest.fixture
def installation(tmp_path):
    """Not yet started, so that a test can change its `environment` before calling `serve`."""
    with new_installation(tmp_path / "a newsroom") as site:
        yield site


@pytest.fixture
def postgres():
    with Postgres() as server:
        yield server


if __name__ == "__main__":
    pytest_configure()
    with Postgres() as database:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": database.url})
    sys.exit(status)
