"""Real nginx with the configuration that we ship, on loopback, with a certificate of its own."""

import re
import ssl
import subprocess

from tests.support.programs import find, free_port, wait_for_port
from tests.support.server import ROOT


class Nginx:
    def __init__(self, folder):
        self.folder, self.port, self.plain_port = folder, free_port(), free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=parlour"
        files = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
        subprocess.run([find("openssl"), *request.split(), *files.split()], cwd=folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=folder / "fullchain.pem")

    def start(self, upstream_port):
        site = re.sub(r"listen \[::\].*", "", (ROOT / "deploy/nginx.conf").read_text())
        for shipped, here in {
            "127.0.0.1:8000": f"127.0.0.1:{upstream_port}",
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            "/etc/letsencrypt/live/parlour.example.org": str(self.folder),
            "/var/log/nginx": str(self.folder),
        }.items():
            assert shipped in site
            site = site.replace(shipped, here)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in kinds)
        whole = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
        (self.folder / "nginx.conf").write_text(whole)
        self.process = subprocess.Popen([find("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"])
        assert wait_for_port(self.port, self.process)

    def stop(self):
        self.process.terminate()
        self.process.wait()
