"""Certificates for the servers' TLS."""

import subprocess
from pathlib import Path

from process import HOST


def make_certificates(folder: Path) -> None:
    """Writes `ca.pem`, and `server.pem` and `client.pem`, each a key and a certificate that it signed.

    The server's names its address alone, so that `localhost` is a wrong name for it.
    """

    def issue(name: str, *arguments: str) -> None:
        request = [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-nodes",
        ]
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        command = [*request, "-subj", f"/CN={name}", *files, *arguments]
        subprocess.run(command, cwd=folder, stderr=subprocess.DEVNULL, check=True)

    issue("ca")
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    for name in ("server", "client"):
        issue(name, *signed, "-addext", f"subjectAltName=IP:{HOST}")
        both = folder / f"{name}.pem"
        both.write_text(both.with_suffix(".key").read_text() + both.read_text())
