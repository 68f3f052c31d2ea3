import re
import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.support.programs import free_port, wait_for_port
from tests.support.server import ROOT, environment

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]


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
    assert tops == {"accounts", "config", "decks", "play"}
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
