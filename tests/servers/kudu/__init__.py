"""Apache Kudu: a master and a tablet server. Its folder has the tool `kudu`, and the client in `jars`."""

import platform
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from process import HOST, UnavailableError, class_path, free_ports, link_jars, running

FLAGS = [
    "--unlock_experimental_flags",
    "--unlock_unsafe_flags",
    "--logtostderr",
    "--never_fsync",
    "--webserver_enabled=false",
    # These two must stay, so that a server calls nothing beyond this machine. To choose either setting by
    # itself, it would probe the metadata addresses of several clouds as it starts.
    "--time_source=system_unsync",
    "--wall_clock_jump_detection=disabled",
]
# They need a library of Red Hat's, which is not among them. Debian's own take their place.
KERBEROS = ("libkrb5", "libk5crypto", "libgssapi_krb5")


def unpacked(jar: Path) -> Path:
    home = Path.home() / ".cache" / "weir" / jar.stem
    if not home.exists():
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch, zipfile.ZipFile(jar) as archive:
            archive.extractall(
                scratch, [n for n in archive.namelist() if not Path(n).name.startswith(KERBEROS)]
            )
            for program in Path(scratch, jar.stem, "bin").iterdir():
                program.chmod(0o755)
            Path(scratch, jar.stem).rename(home)
    return home


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    if platform.machine() != "x86_64":
        raise UnavailableError("Kudu is built only for x86-64")
    binaries, *client = class_path(Path(__file__).with_name("pom.xml")).split(":")
    link_jars(client, folder / "jars")
    home = unpacked(Path(binaries))
    environment = ["env", f"SASL_PATH={home}/lib/sasl2"]
    tool = folder / "kudu"
    tool.write_text(f'#!/bin/sh\nexec {" ".join(environment)} {home}/bin/kudu "$@"\n')
    tool.chmod(0o755)

    def server(name: str, port: int, *flags: str, ready: str) -> AbstractContextManager[None]:
        (folder / name).mkdir()
        own = [f"--fs_wal_dir={folder / name}/data", f"--rpc_bind_addresses={HOST}:{port}", *flags]
        return running([*environment, home / f"bin/kudu-{name}", *FLAGS, *own], folder / name, ready)

    master, tablets = free_ports(2)
    with (
        server("master", master, ready="Initializing in-progress tserver states"),
        server("tserver", tablets, f"--tserver_master_addrs={HOST}:{master}", ready="full tablet report"),
    ):
        yield master
