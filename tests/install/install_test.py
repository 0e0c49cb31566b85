#!/usr/bin/env python3
"""install_test.py BUILD [TEST...]: weir as its users get it: installed, packaged and fetched from git."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
EMBED_PRINTS = "+I /home 1\n+I /pricing 1\n-U /home 1\n+U /home 2\n"


def run(*command: str | Path, cwd: Path | None = None, **variables: str) -> str:
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def cache_of(build: Path) -> dict[str, str]:
    text = (build / "CMakeCache.txt").read_text()
    return dict(re.findall(r"^([\w-]+):(?!INTERNAL|STATIC)\w+=(.*)$", text, re.MULTILINE))


def configure(source: Path, build: Path, **variables: str | Path) -> None:
    """With the compiler and the flags of the build under test."""
    inherited = re.compile(
        r"CMAKE_(BUILD_TYPE|CXX_COMPILER(_LAUNCHER)?|CXX_FLAGS.*|COMPILE_WARNING_AS_ERROR)"
    )
    settings = {key: value for key, value in cache_of(BUILD).items() if inherited.fullmatch(key)} | variables
    run("cmake", "-G", "Ninja", "-S", source, "-B", build, *(f"-D{k}={v}" for k, v in settings.items()))


class Delivery(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check_program(self, prefix: Path) -> None:
        program = prefix / "bin/weir"
        (self.folder / "script.sql").write_text("SELECT 6 * 7 AS answer;")
        printed = run(program, "run", "--output", "csv", "script.sql", cwd=self.folder)
        self.assertEqual(printed, "op,answer\n+I,42\n")
        self.assertRegex(run("ldd", program), rf"libweir\S* => {re.escape(str(prefix))}/")

    def test_the_built_program_loads_no_library_from_the_current_folder(self) -> None:
        (self.folder / "libc.so.6").write_text("no library")
        self.assertRegex(run(BUILD / "weir", "--version", cwd=self.folder), r"\d+\.\d+")

    def test_a_fresh_prefix_serves_a_project_even_after_a_move(self) -> None:
        run("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "prefix")
        self.check_program(prefix)
        build = self.folder / "build"
        configure(
            ROOT / "examples/embed", build, CMAKE_PREFIX_PATH=prefix, CMAKE_DISABLE_FIND_PACKAGE_Boost="ON"
        )
        run("cmake", "--build", build)
        self.assertEqual(run(build / "embed"), EMBED_PRINTS)
        self.assertNotRegex(run("ninja", "-C", build, "-t", "deps"), "/include/(boost|caf|fmt)/")

    @unittest.skipUnless((BUILD / "weir-modules").exists(), "built without Arrow")
    def test_a_fresh_prefix_reads_parquet(self) -> None:
        run("cmake", "--install", BUILD, "--prefix", self.folder)
        sample = ROOT / "tests/file_formats/flink/int96.parquet"
        options = f"'connector' = 'filesystem', 'format' = 'parquet', 'path' = '{sample}'"
        script = self.folder / "script.sql"
        script.write_text(f"CREATE TABLE t (id INT) WITH ({options}); SELECT * FROM t WHERE id = 4;")
        self.assertEqual(run(self.folder / "bin/weir", "run", "--output", "csv", script), "op,id\n+I,4\n")

    def test_the_unpacked_package_runs_a_script(self) -> None:
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder, cwd=self.folder)
        [package] = self.folder.glob("weir_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for needed in ("libcaf-core", "librdkafka1", "libstdc++6", "tzdata"):
            self.assertIn(needed, depends)
        self.assertNotIn("-dev", depends)
        run("dpkg-deb", "--extract", package, self.folder / "root")
        self.check_program(self.folder / "root/usr")

    def test_a_project_fetches_weir_from_git(self) -> None:
        clone = self.folder / "fetch/_deps/weir-src"
        url = self.publish()
        configure(ROOT / "examples/embed", self.folder / "fetch", WEIR_GIT_URL=url)

        # Seen from a folder in the clone, the sources have the paths under which ccache knows them.
        build = clone / "build"
        reuse = {"WEIR_GIT_URL": url, "FETCHCONTENT_SOURCE_DIR_WEIR": str(clone)}
        configure(ROOT / "examples/embed", build, CMAKE_EXPORT_COMPILE_COMMANDS="ON", **reuse)
        run("cmake", "--build", build, CCACHE_BASEDIR=str(clone))
        self.assertEqual(run(build / "embed"), EMBED_PRINTS)
        self.check_nothing_leaks(build)
        self.check_connectors_are_left_out(build)

    def publish(self) -> str:
        """Commits the files as they are now to a new repository, and gives its URL."""
        repository = self.folder / "weir.git"
        run("git", "init", "--bare", "--initial-branch=main", repository)
        git = ("git", f"--git-dir={repository}", f"--work-tree={ROOT}")
        run(*git, "add", "--all", cwd=ROOT)
        run(
            *git,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@localhost",
            "commit",
            "--message=Test",
            cwd=ROOT,
        )
        return repository.as_uri()

    def check_nothing_leaks(self, build: Path) -> None:
        leaks = re.compile("WEIR_BUILD|BUILD_TESTING|CPACK|CMAKE_INSTALL_.*DIR")
        self.assertEqual(list(filter(leaks.match, cache_of(build))), [])
        self.assertEqual(list(build.rglob("CTestTestfile.cmake")), [])
        commands = json.loads((build / "compile_commands.json").read_text())
        [command] = [entry["command"] for entry in commands if entry["file"].endswith("embed/main.cpp")]
        self.assertNotRegex(command, r" -(Wall|O3|fPIC|DWEIR|DFMT|DSIMDJSON)")
        self.assertEqual(re.findall(r" -(?:I|isystem )(\S+)", command), [str(build.parent / "include")])
        run("cmake", "--install", build, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists())

    def check_connectors_are_left_out(self, build: Path) -> None:
        packages = {
            "kafka": "librdkafka-dev",
            "redis": "libhiredis-dev",
            "jdbc": "libpq-dev",
            "hbase-2.6": "protobuf",
        }
        run("cmake", build, "-DWEIR_RDKAFKA=", "-DWEIR_HIREDIS=", "-DWEIR_PQ=", "-DWEIR_PROTOC=")
        run("cmake", "--build", build, CCACHE_BASEDIR=str(build.parent))
        self.assertEqual(run(build / "embed"), EMBED_PRINTS)
        self.assertNotRegex(run("ldd", build / "embed"), "rdkafka|hiredis|mariadb|libpq|zookeeper")

        [library] = build.rglob("libweir.so")
        cache = cache_of(BUILD)
        compiler = [cache["CMAKE_CXX_COMPILER"], *cache["CMAKE_CXX_FLAGS"].split(), "-std=c++20"]
        probe = self.folder / "probe"
        run(*compiler, f"-I{ROOT}/include", ROOT / "tests/install/left_out.cpp", library, "-o", probe)
        for connector, package in packages.items():
            self.assertIn(package, run(probe, connector, LD_LIBRARY_PATH=str(library.parent)))


if __name__ == "__main__":
    unittest.main()
