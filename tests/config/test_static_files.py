import gzip

import pytest
from django.conf import settings
from django.templatetags.static import static

from config.middleware import static_files

STYLES = (settings.ASSETS / "static/css/site.css").read_bytes()


def test_a_file_is_compressed_for_those_who_accept_it_and_kept_for_a_year(client):
    packed = client.get(static("css/site.css"), headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(packed.content) == STYLES
    assert packed["Content-Encoding"] == "gzip"
    assert packed["Content-Type"] == "text/css; charset=utf-8"
    assert packed["Cache-Control"] == "public, max-age=31536000, immutable"
    assert packed["Vary"] == "Accept-Encoding"
    for accepted in ("", "gzip;q=0, br"):
        assert client.get(static("css/site.css"), headers={"Accept-Encoding": accepted}).content == STYLES


@pytest.mark.parametrize("address", ["/static/css/site.css", "/static/0123456789ab/css/site.css"])
def test_an_address_without_this_version_is_revalidated(client, address):
    first = client.get(address)
    assert (first.content, first["Cache-Control"]) == (STYLES, "no-cache")
    assert client.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 304


def test_a_change_to_any_file_changes_the_version(tmp_path, monkeypatch):
    module = tmp_path / "imported.js"
    monkeypatch.setattr(static_files, "known_paths", lambda: {"js/imported.js": module})
    versions = set()
    for text in ("one", "two"):
        module.write_text(text)
        versions.add(static_files.version.__wrapped__())
    assert len(versions) == 2


@pytest.mark.parametrize("name", ["", "css/", "css/none.css", "../config/settings.py", "%2e%2e/manage.py", "%00"])
def test_only_static_files_are_served(client, name):
    assert client.get(f"/static/{name}").status_code == 404
