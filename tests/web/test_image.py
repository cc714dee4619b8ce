"""The Dockerfile, built by buildah on a base that is made here, so that no registry is needed."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.processes import PATIENCE, Server
from tests.support.web import LOOPBACK, get, next_line, stand_in_cdn

ROOT = Path(__file__).parents[2]
AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"
BUILD_SECONDS = 900
CHROOT = "--isolation=chroot"  # it needs no cgroups, and shares this machine's loopback


def attempt(*command):
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=BUILD_SECONDS,
    )


def output(finished):
    assert finished.returncode == 0, finished.stdout
    return finished.stdout.strip()


def needs(what, finished):
    if finished.returncode:
        pytest.skip(f"cannot {what}: {finished.stdout.strip()[-300:]}")


class Buildah:
    """With a store of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.command = "buildah", "--root", folder / "store", "--runroot", folder / "state"

    def __call__(self, *arguments):
        return attempt(*self.command, *arguments)

    def make_base(self, cdn):
        """Debian with Python and no npm, like the default, and this machine's trust and proxy."""
        needs("keep images", self("from", "--name=base", "scratch"))
        root, options = output(self("mount", "base")), self.folder / "apt.conf"
        options.write_text(output(attempt("apt-config", "dump", "Acquire")) + "\n")
        flags = "--variant=apt", "--include=python3-venv,ca-certificates", f"--aptopt={options}"
        quickly = "--dpkgopt=force-unsafe-io"
        needs("make a base image", attempt("mmdebstrap", *flags, quickly, "bookworm", root))
        needs("run a container", self("run", CHROOT, "base", "true"))
        output(self("copy", "base", AUTHORITIES, "/authorities.pem"))
        variables = [
            f"--env={name}=/authorities.pem" for name in ("PIP_CERT", "NODE_EXTRA_CA_CERTS")
        ]
        output(self("config", *variables, f"--env=TWINWELL_WEB_CDN={cdn}", "base"))
        output(self("commit", "--rm", "base", "localhost/base"))

    def build(self, *flags):
        usual = "--layers", "--format=docker", CHROOT, "--pull-never", "--tag=twinwell"
        return self("build", *usual, "--build-arg=BASE_IMAGE=localhost/base", *flags, ROOT)


@pytest.fixture
def buildah(tmp_path):
    if missing := [each for each in ("buildah", "mmdebstrap") if not shutil.which(each)]:
        pytest.skip(f"needs {', '.join(missing)}: see .ci/install-packages")
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("needs root, to make a base image")
    (folder := tmp_path / "images").mkdir()
    yield (made := Buildah(folder))
    made("rm", "--all")
    shutil.rmtree(folder)


@contextmanager
def serving(inside, entry_point):
    program = [*inside, *entry_point]
    with Server("/data", "--exit-with-stdin", program=program, stdin=subprocess.PIPE) as server:
        try:
            yield server
        finally:
            server.process.stdin.close()
            server.process.wait(PATIENCE)


def test_the_image_is_built_with_its_page_or_not_at_all_and_serves_it(buildah, tmp_path):
    with stand_in_cdn({}) as (cdn, asked):
        buildah.make_base(cdn)

        # This comes first, or the second build's files would be found in the cache of layers.
        (offline := tmp_path / "npmrc").write_text("offline=true\n")
        failed = buildah.build(f"--volume={offline}:/root/.npmrc:ro")
        assert failed.returncode, failed.stdout
        assert "cannot fetch pyodide" in failed.stdout

        asked.clear()
        output(buildah.build())
        image = json.loads(output(buildah("inspect", "twinwell")))["Docker"]["config"]
        container = output(buildah("from", "--pull-never", "twinwell"))
        inside = *buildah.command, "run", CHROOT, container
        with serving(inside, image["Entrypoint"]) as server:
            next_line(server, "in a browser: ")
            manifest = re.search(r'"(/[^"]+/manifest.json)"', get(server.port).body.decode())
            files = json.loads(get(server.port, manifest[1]).body)["files"]
            assert "pyodide.asm.wasm" in files
            for file in files.values():
                assert len(get(server.port, file["url"]).body) == file["size"]
            _, *check = image["Healthcheck"]["Test"]
            output(attempt(*inside, *check, "--host", LOOPBACK, "--port", str(server.port)))
            assert not any("Fetching" in line for line in server.announcement)
        assert server.process.returncode == 0
        assert output(attempt(*inside, "id", "-u")) == "10420"
        assert not asked
