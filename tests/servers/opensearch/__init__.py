"""OpenSearch from conda-forge. The secure one speaks HTTPS to the user `weir`, password `weir-secret`."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from certificates import make_certificates
from process import class_path, conda_environment, free_ports, running
from search_node import JAVA, node_settings

# The server refuses to run as root. A change of user clears the signal that ends it with its parent.
AS_NOBODY = shlex.split("setpriv --reuid nobody --regid nogroup --clear-groups --pdeathsig KILL")
PASSWORD_HASH = "$2y$04$jylgzs1HjMw./eLSaTkQ6uTdEcF9.AMXp2FM33ZeG27dHC2dSfRr2"


def install(home: Path) -> None:
    """Copies the parts that are needed, since the server's user may not enter the cache."""
    distribution = conda_environment("opensearch") / "libexec" / "opensearch"
    for part in ("lib", "config", "modules/transport-netty4"):
        shutil.copytree(distribution / part, home / part)
    for part in ("bin", "plugins", "logs"):
        (home / part).mkdir()


def add_security(home: Path) -> dict[str, object]:
    """Returns the settings that turn it on. The user may write, and nothing else."""
    plugin, config = home / "plugins" / "opensearch-security", home / "config" / "opensearch-security"
    shutil.unpack_archive(class_path(Path(__file__).with_name("pom.xml")), plugin)
    (plugin / "config").rename(config)
    rights = {
        "cluster_permissions": ["indices:data/write/bulk"],
        "index_permissions": [{"index_patterns": ["open-*"], "allowed_actions": ["write", "create_index"]}],
    }
    tables: dict[str, dict[str, object]] = {
        "internal_users": {"weir": {"hash": PASSWORD_HASH}},
        "roles": {"writer": rights},
        "roles_mapping": {"writer": {"users": ["weir"]}},
    }
    for name, entries in tables.items():
        meta = {"type": name.replace("_", ""), "config_version": 2}
        (config / f"{name}.yml").write_text(json.dumps({"_meta": meta, **entries}))
    make_certificates(home / "config")
    files = {"pemcert": "server.pem", "pemkey": "server.key", "pemtrustedcas": "ca.pem"}
    return {
        "plugins.security.allow_default_init_securityindex": "true",
        "plugins.security.ssl.http.enabled": "true",
        **{
            f"plugins.security.ssl.{layer}.{kind}_filepath": name
            for layer in ("http", "transport")
            for kind, name in files.items()
        },
    }


@contextmanager
def started(home: Path, more_settings: dict[str, object], ready: str) -> Iterator[int]:
    [port] = free_ports(1)
    as_owner = AS_NOBODY if os.geteuid() == 0 else []
    if as_owner:
        subprocess.run(["chown", "-R", "nobody", home], check=True)
    properties = {
        "opensearch.path.home": home,
        "opensearch.path.conf": home / "config",
        "opensearch.distribution.type": "tar",
        "log4j2.disable.jmx": "true",
        "java.io.tmpdir": home / "logs",
    }
    java = [*JAVA, *(f"-D{key}={value}" for key, value in properties.items()), "-cp", f"{home}/lib/*"]
    settings = [f"-E{key}={value}" for key, value in {**node_settings(port), **more_settings}.items()]
    with running([*as_owner, *java, "org.opensearch.bootstrap.OpenSearch", *settings], home, ready):
        yield port


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    install(folder)
    with started(folder, {}, ready="indices into cluster_state") as port:
        yield port


@contextmanager
def serve_secure(folder: Path) -> Iterator[int]:
    install(folder)
    with started(folder, add_security(folder), ready="Node 'weir' initialized") as port:
        yield port
