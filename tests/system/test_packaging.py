"""Parlour installs and serves in each documented way."""

import re
import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.support.programs import free_port, wait_for_port
from tests.support.server import ROOT, environment

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]
SOURCE_ONLY = "http-ece"  # pywebpush needs it, and pip builds it on every system


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder


def wheel(folder):
    # With neither --wheel nor --sdist, the wheel is built from the source archive, which tests that too.
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    built = next(folder.glob("*.whl"))
    tops = {name.partition("/")[0] for name in zipfile.ZipFile(built).namelist() if ".dist-info" not in name}
    assert tops == {"accounts", "config", "decks", "jobs", "parlour_compat", "play", "webhooks"}
    return built


def repository(folder):
    return f"git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD', cwd=ROOT).strip()}"


@pytest.mark.parametrize("source", [wheel, repository])
def test_an_installed_copy_serves_from_any_folder(source, venv, tmp_path):
    env = environment({"PARLOUR_DATA": str(tmp_path / "unused")})
    del env["PYTHONPATH"], env["DJANGO_SETTINGS_MODULE"]
    run(venv / "bin/pip", "uninstall", "--yes", "parlour", env=env)
    run(venv / "bin/pip", "install", "--no-compile", "-c", ROOT / "requirements/run.txt", source(tmp_path), env=env)
    parlour, port, data = venv / "bin/parlour", free_port(), ["--data", "my data"]
    with subprocess.Popen([parlour, "serve", "--port", str(port), *data], cwd=tmp_path, env=env) as server:
        try:
            assert wait_for_port(port, server)
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:
                for path in ("/", "/decks/in-your-head/", "/how-to-play/", "/accounts/signup/", "/api/v1/docs/"):
                    page = client.get(path).raise_for_status().text
                    assert {client.get(url).status_code for url in re.findall(r'"(/static/[^"]+)"', page)} == {200}
                assert "Mes paquets" in client.get("/", headers={"Accept-Language": "fr"}).text
                assert client.get("/api/v1/decks/by-the-numbers/export.pdf").content.startswith(b"%PDF")
            token = run(parlour, "adduser", "maya", "--token", *data, cwd=tmp_path, env=env, input="").splitlines()[-1]
            assert token.startswith("parlour_")
        finally:
            server.terminate()
    assert (tmp_path / "my data/parlour.sqlite3").exists()
    assert not (tmp_path / "unused").exists()


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize(
    "system",
    [
        "x86_64-apple-darwin",
        "aarch64-apple-darwin",
        "x86_64-pc-windows-msvc",
        "x86_64-manylinux_2_28",
        "aarch64-manylinux_2_28",
    ],
)
def test_the_pins_install_with_no_compiler(system, python):
    target = ["--python-platform", system, "--python-version", python, "--only-binary", ":all:"]
    target += ["--no-binary", SOURCE_ONLY]
    run(sys.executable, "-m", "uv", "pip", "compile", "--quiet", *target, ROOT / "requirements/run.txt")


def test_the_one_pin_without_a_wheel_is_plain_python(tmp_path):
    pins = ["-c", ROOT / "requirements/run.txt"]
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, *pins, SOURCE_ONLY)
    [built] = tmp_path.glob("*.whl")
    assert built.name.endswith("py3-none-any.whl")


def test_start_py_finishes_an_environment_that_was_left_half_made_and_serves(tmp_path):
    clone, port = tmp_path / "my clone", free_port()
    run("git", "clone", "--quiet", ROOT, clone)
    run(sys.executable, "-m", "venv", "--without-pip", clone / ".venv")  # what Debian leaves without python3-venv
    env = environment({"PARLOUR_DATA": str(tmp_path / "data"), "PIP_NO_COMPILE": "0"})
    del env["PYTHONPATH"], env["DJANGO_SETTINGS_MODULE"]
    with subprocess.Popen([sys.executable, clone / "start.py", "--port", str(port)], cwd=tmp_path, env=env) as server:
        try:
            assert wait_for_port(port, server, seconds=600)
            assert httpx.get(f"http://127.0.0.1:{port}/decks/in-your-head/", timeout=60).status_code == 200
        finally:
            server.terminate()
    assert server.returncode == 0
