"""Self-signed certificates for servers on loopback."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Certificate:
    folder: Path

    @property
    def chain(self):
        return self.folder / "fullchain.pem"

    @property
    def key(self):
        return self.folder / "privkey.pem"


def make_certificate(folder, names="IP:127.0.0.1,IP:::1,DNS:database.test"):
    folder.mkdir(parents=True, exist_ok=True)
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
    command += " -keyout privkey.pem -out fullchain.pem -subj /CN=tests"
    command += f" -addext subjectAltName={names}"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return Certificate(folder)
