"""`mia admin health --link`, and the hosting page's recipe for nginx."""

import re
import socket
import subprocess
from contextlib import ExitStack

import aiohttp
import pytest

from tests.support.programs import installed
from tests.support.servers import LOOPBACK, ROOT
from tests.support.waiting import eventually

(RECIPE,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
PROXIED = {"web_port": 0, "web_host": LOOPBACK, "web_proxies": [LOOPBACK]}


def free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "localhost.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    words = [installed("openssl"), *request.split(), "-keyout", path.with_suffix(".key"), "-out", path]
    subprocess.run(words, check=True, capture_output=True)
    return path


@pytest.fixture
def behind_nginx(start_server, certificate, tmp_path):
    """Starts a server, and nginx with the recipe less the lines that contain `without`. Returns the URL."""
    with ExitStack() as running:

        async def start(without="\0", **settings):
            port = free_port()
            url = f"https://localhost:{port}"
            server = await start_server(**{**PROXIED, "public_url": url, **settings})
            site = "\n".join(
                line for line in RECIPE.splitlines() if without not in line and "[::]" not in line
            )
            site = site.replace("listen 443", f"listen {LOOPBACK}:{port}")
            site = site.replace(":8080", f":{server.host.web_port}")
            site = re.sub(r"\S+/fullchain.pem", str(certificate), site)
            site = re.sub(r"\S+/privkey.pem", str(certificate.with_suffix(".key")), site)
            folders = (
                f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
            )
            (tmp_path / "nginx.conf").write_text(
                "daemon off; master_process off; pid nginx.pid; events {}"
                f"http {{ access_log off; {' '.join(folders)} {site} }}"
            )
            nginx = subprocess.Popen([installed("nginx"), "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"])
            running.enter_context(nginx)
            running.callback(nginx.kill)
            await eventually((tmp_path / "nginx.pid").exists)
            return url

        yield start


@pytest.fixture
def _trusted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))


async def open_socket(url):
    """As a player at 127.0.0.9."""
    connector = aiohttp.TCPConnector(ssl=False, family=socket.AF_INET, local_addr=("127.0.0.9", 0))
    async with aiohttp.ClientSession(connector=connector) as client:
        async with client.get(url) as page:
            cookie = page.headers["Set-Cookie"]
        async with client.ws_connect(f"{url}/socket", origin=url, headers={"Cookie": cookie}) as link:
            await link.send_json(["hello", {"name": "ana"}])
            await link.receive()
    return cookie


@pytest.mark.usefixtures("_trusted")
async def test_the_recipe_for_nginx_works_and_passes_on_the_players_address(behind_nginx, admin, caplog):
    caplog.set_level("INFO", "mia")
    url = await behind_nginx()
    assert f"The link {url} works." in await admin("health", "--link")
    assert "Secure" in await open_socket(url)
    assert "address=127.0.0.9" in caplog.text and "proxy" not in caplog.text


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        ({"without": "Upgrade"}, "pass on the headers Upgrade and Connection"),
        ({"without": "X-Forwarded-For"}, "Have it send X-Forwarded-For"),
        ({"without": "Host", "public_url": None}, "set public_url to it. address=127.0.0.9 origin='https:"),
        ({"web_proxies": []}, "add it to web_proxies. address=127.0.0.1"),
    ],
)
async def test_the_log_names_the_cure_for_a_wrong_proxy(behind_nginx, caplog, mistake, cure):
    caplog.set_level("INFO", "mia")
    url = await behind_nginx(**mistake)
    try:
        await open_socket(url)
    except aiohttp.WSServerHandshakeError as refusal:
        assert refusal.status in (400, 403)
    assert cure in caplog.text


async def test_a_certificate_that_browsers_would_refuse_is_named(behind_nginx, admin):
    await behind_nginx()
    assert re.search("certificate .self.signed", await admin.refused("health", "--link"))


@pytest.mark.usefixtures("_trusted")
@pytest.mark.parametrize(
    ("mistake", "said"),
    [({"without": "Upgrade"}, "WebSocket is refused"), ({"web_host": "127.0.0.2"}, "does not reach Mia")],
)
async def test_a_proxy_that_lets_nobody_play_is_named(behind_nginx, admin, mistake, said):
    await behind_nginx(**mistake)
    assert said in await admin.refused("health", "--link")


async def test_a_link_that_leads_elsewhere_or_nowhere_is_named(
    server, start_server, home, admin, monkeypatch
):
    async def problem(url):
        (home / "mia.toml").write_text(f'web_port = 0\npublic_url = "{url}"')
        await admin("reload")
        return await admin.refused("health", "--link", "--seconds", 2)

    def knows_no_name(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(server.host, "check_login", lambda: eventually(lambda: True))
    other = (await start_server(home=home / "other", web_port=0)).host.web_port
    assert "another server answers" in await problem(f"http://{LOOPBACK}:{other}")
    assert "there is no certificate" in await problem(f"https://{LOOPBACK}:{other}")
    assert "nothing answers at 127.0.0.1" in await problem(f"http://{LOOPBACK}:{free_port()}")
    monkeypatch.setattr(socket, "getaddrinfo", knows_no_name)
    assert "the name typo.localhost is not known" in await problem("https://typo.localhost")


async def test_a_path_before_mias_own_is_refused_in_words(start_server):
    port = (await start_server(web_port=0)).host.web_port
    async with aiohttp.request("GET", f"http://{LOOPBACK}:{port}/mia/t/kitchen") as answer:
        assert (answer.status, "cannot run under a path" in await answer.text()) == (404, True)


async def test_a_web_proxy_is_not_believed_on_the_ssh_port(start_server, caplog):
    caplog.set_level("INFO", "mia")
    server = await start_server(**PROXIED)
    with socket.create_connection((LOOPBACK, server.port)) as link:
        link.sendall(b"PROXY TCP4 203.0.113.7 127.0.0.1 1 2\r\n")
        await eventually(lambda: "PROXY header from an address that is not in proxies" in caplog.text)
