"""MinIO from conda-forge, with the bucket `weir`, the access key `weir` and the secret key `weir-secret`."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, UnavailableError, free_ports, running

CONDA_ENV = Path(__file__).parents[2] / "scripts" / "conda-env"
SETTINGS = [
    "MINIO_ROOT_USER=weir",
    "MINIO_ROOT_PASSWORD=weir-secret",
    "MINIO_BROWSER=off",
    # Or it would ask its makers for a newer release.
    "MINIO_UPDATE=off",
]


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    environment = subprocess.run([CONDA_ENV, "s3"], stdout=subprocess.PIPE, text=True, check=False)
    if environment.returncode != 0:
        raise UnavailableError("there is no S3 server without conda-forge")
    [port] = free_ports(1)
    (folder / "data" / "weir").mkdir(parents=True)
    minio = Path(environment.stdout.strip()) / "bin" / "minio"
    options = ["--address", f"{HOST}:{port}", "--certs-dir", "certificates"]
    with running(["env", *SETTINGS, minio, "server", *options, "data"], folder, ready="API: http"):
        yield port
