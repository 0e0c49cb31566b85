"""MinIO from conda-forge, with the bucket `weir`, the access key `weir` and the secret key `weir-secret`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, conda_environment, free_ports, running

SETTINGS = [
    "MINIO_ROOT_USER=weir",
    "MINIO_ROOT_PASSWORD=weir-secret",
    "MINIO_BROWSER=off",
    # Or it would ask its makers for a newer release.
    "MINIO_UPDATE=off",
]


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    minio = conda_environment("s3") / "bin" / "minio"
    [port] = free_ports(1)
    (folder / "data" / "weir").mkdir(parents=True)
    options = ["--address", f"{HOST}:{port}", "--certs-dir", "certificates"]
    with running(["env", *SETTINGS, minio, "server", *options, "data"], folder, ready="API: http"):
        yield port
