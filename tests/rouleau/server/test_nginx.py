"""The block that docs/hosting.md gives for nginx, as it is written there, over TLS."""

import json
import re
import ssl
import subprocess

import httpx
import pytest

from tests.rouleau.api.client import NOTE, MemberClient, expect
from tests.rouleau.web.pages import Reader
from tests.support.postgres import free_port
from tests.support.programs import installed, running
from tests.support.server import PATIENCE, ROOT

_SETTINGS = """
daemon off;
master_process off;
pid pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    server {
        listen 127.0.0.1:%d ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key certificate.pem;
        %s
    }
}
"""
_SELF_SIGNED = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout - -subj /CN=rouleau"
    " -addext subjectAltName=IP:127.0.0.1"
)


@pytest.fixture
def proxy(server):
    page = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    block = re.search(r"```nginx\n(.*?)```", page, re.S)[1].replace(":8000", f":{server.port}")
    pem = subprocess.check_output([installed("openssl"), *_SELF_SIGNED.split()], text=True)
    port = free_port()
    files = {"nginx.conf": _SETTINGS % (port, block), "certificate.pem": pem}
    trusted = ssl.create_default_context(cadata=pem[pem.index("-----BEGIN CERTIFICATE") :])
    options = {"verify": trusted, "timeout": PATIENCE, "trust_env": False}
    with (
        running("nginx", ["-p", ".", "-e", "stderr", "-c", "nginx.conf"], files, port),
        httpx.Client(base_url=f"https://127.0.0.1:{port}", **options) as client,
    ):
        yield client


def test_links_and_cookies_are_for_the_public_address(server, proxy):
    gm = MemberClient.new(server)

    invited = expect(201, proxy.post(f"{gm.path}/members", json={"name": "A"}, headers=gm.headers))

    assert invited["link"] == f"{proxy.base_url}/join/{gm.id}#{invited['token']}"
    assert "Secure" in Reader(proxy, gm).joined.headers["set-cookie"]


def test_a_stream_is_not_held_back(server, proxy):
    gm = MemberClient.new(server)
    headers = gm.headers | {"Accept": "text/event-stream"}

    with proxy.stream("GET", f"{gm.path}/stream?after=0", headers=headers) as stream:
        entries = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        assert next(entries)["seq"] == 1
        gm.play(NOTE)
        assert next(entries)["seq"] == 2


def test_an_archive_past_nginxs_own_limit_is_imported(server, proxy):
    gm = MemberClient.new(server)
    while len(archive := gm.request("GET", "/archive").content) <= 2**20:
        for _ in range(20):
            gm.play(NOTE | {"text": "梅" * 2000})

    host = {"Authorization": f"Bearer {server.host_token}"}
    expect(201, proxy.post("/v1/imports", content=archive, headers=host))
