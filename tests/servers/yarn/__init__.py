"""Hadoop's mini YARN cluster, on an HDFS of its own. The port is that of WebHDFS.

The folder `bin` has the commands `yarn` and `hadoop`. Hadoop publishes its own scripts only in its full
distribution, so these stand in for them, and start the same classes.
"""

import json
import shlex
import shutil
import signal
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import hdfs
from process import HOST, class_path, running

JAVA = [
    "java",
    "-Xmx512m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
]
COMMANDS = {
    "hadoop": {"fs": "fs.FsShell"},
    "yarn": {
        "application": "yarn.client.cli.ApplicationCLI application",
        "classpath": "util.Classpath",
        "jar": "util.RunJar",
        "logs": "yarn.client.cli.LogsCLI",
    },
}
LOGGING = """\
log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
"""


def write_commands(folder: Path, java: list[str]) -> None:
    folder.mkdir()
    for name, classes in COMMANDS.items():
        cases = "".join(
            f'{word}) shift; exec {shlex.join(java)} org.apache.hadoop.{main} "$@";;\n'
            for word, main in classes.items()
        )
        (folder / name).write_text(f"#!/bin/sh\ncase $1 in\n{cases}esac\nexit 1\n")
        (folder / name).chmod(0o755)


def file_system_of(web_port: int) -> str:
    request = urllib.request.Request(
        f"http://{HOST}:{web_port}/conf?name=fs.defaultFS", headers={"Accept": "application/json"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return str(json.load(answer)["property"]["value"])


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    storage, config = folder / "hdfs", folder / "config"
    for part in (storage, config):
        part.mkdir()
    (config / "log4j.properties").write_text(LOGGING)
    jars = f"{config}:{class_path(Path(__file__).with_name('pom.xml'))}"
    java = [*JAVA, "-cp", jars]
    write_commands(folder / "bin", java)
    java_home = Path(shutil.which("java") or "java").resolve().parents[1]
    with hdfs.serve(storage) as port:
        settings = {
            "fs.defaultFS": file_system_of(port),
            "hadoop.tmp.dir": folder,
            "yarn.resourcemanager.hostname": HOST,
            "yarn.nodemanager.hostname": HOST,
            "yarn.nodemanager.disk-health-checker.enable": "false",
            # So that containers are held to their memory, as on a real cluster.
            "yarn.minicluster.control-resource-monitoring": "true",
            # Otherwise the node manager leaves that to cgroups, which it has not been given.
            "yarn.nodemanager.resource.memory.enforced": "false",
            "yarn.minicluster.yarn.nodemanager.resource.memory-mb": 8192,
            "yarn.scheduler.capacity.root.queues": "default",
            "yarn.scheduler.capacity.root.default.capacity": 100,
            "yarn.scheduler.capacity.maximum-am-resource-percent": 0.5,
        }
        cluster = [str(Path(__file__).with_name("Cluster.java")), str(folder / "site.xml")]
        command = [
            "env",
            f"JAVA_HOME={java_home}",
            # Hadoop's scripts set this, and containers inherit it. It bounds their virtual memory.
            "MALLOC_ARENA_MAX=4",
            *java,
            *cluster,
            *(f"{k}={v}" for k, v in settings.items()),
        ]
        with running(command, folder, ready="YARN is ready", stop=signal.SIGTERM):
            # The cluster itself reads these at any time, and must not find half of one.
            for name in ("core-site.xml", "yarn-site.xml"):
                (config / name).symlink_to(folder / "site.xml")
            yield port
