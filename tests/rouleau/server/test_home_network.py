"""A GM's laptop serves a player's phone."""

import os
import re
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import segno
from playwright.sync_api import expect

from tests.rouleau.cli.shell import finish, spawn
from tests.rouleau.web import pages
from tests.support.browser import open_browser
from tests.support.network import LAPTOP, home_network
from tests.support.qr_codes import is_drawn
from tests.support.server import PATIENCE

# No other program is on that network, so the usual port is free.
LOCAL, URL = "http://127.0.0.1:8000", f"http://{LAPTOP}:8000"
NEW = {"name": "Ford", "system": "qin", "language": "en"}


@pytest.fixture(scope="module")
def network():
    with home_network() as machines:
        yield machines


@pytest.fixture
def serving(network, tmp_path, monkeypatch):
    """Runs a command on the laptop, and gives what it printed, down to the line that is `last`."""
    for name in [name for name in os.environ if re.match("ROULEAU_|.*_proxy$", name, re.I)]:
        monkeypatch.delenv(name)

    @contextmanager
    def run(line, last="Each player", **settings):
        settings |= {"ROULEAU_DATABASE_URL": str(tmp_path / "rouleau.db")}
        with ExitStack() as stack:
            started = spawn(line, {"ROULEAU_LOG_LEVEL": "warning"} | settings)
            process, printed = network[0](stack.enter_context, started), ""
            while last not in printed:
                more = process.stdout.readline()
                assert more, finish(process)
                printed += more.decode()
            yield printed

    return run


def post(url, headers=None, **body):
    return httpx.post(url, headers=headers, timeout=PATIENCE, verify=False, **body)


def test_a_phone_may_play_but_only_the_laptop_creates_and_imports(network, serving, tmp_path):
    on_laptop, on_phone = network
    with serving("serve --lan") as printed:
        assert printed.startswith(f"Rouleau is serving on {URL} ")
        assert str(tmp_path / "rouleau.db") in printed
        assert is_drawn(URL, printed)
        for url in (LOCAL, "http://localhost:8000", URL):
            made = on_laptop(post, f"{url}/v1/campaigns", json=NEW).json()
            assert made["link"] == f"{URL}/join/{made['id']}#{made['gm_token']}"

        path, gm = f"/v1/campaigns/{made['id']}", {"Authorization": f"Bearer {made['gm_token']}"}
        roll = {"type": "roll", "formula": "d6"}
        assert on_phone(post, f"{URL}{path}/entries", gm, json=roll).status_code == 201
        refused = [
            on_phone(post, f"{URL}/v1/{route}", headers, json=NEW)
            for route in ("campaigns", "imports")
            for headers in ({}, {"Host": "localhost:8000"}, {"X-Forwarded-For": "127.0.0.1"})
        ]
        refused.append(on_phone(httpx.get, f"{URL}/metrics", headers={"Host": "localhost"}))
        refused.append(on_laptop(post, f"{URL}/v1/campaigns", {"Host": "else.example"}, json=NEW))
        for answer in refused:
            assert (answer.status_code, answer.json()["code"]) == (403, "forbidden")


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_listening_everywhere_prints_an_address_that_others_reach(network, serving, host):
    with serving(f"serve --host {host}", "kept in", ROULEAU_HOST_TOKEN="secret") as printed:
        url = re.search(r"http://\S+", printed)[0]
        made = network[1](post, f"{url}/v1/campaigns", {"Authorization": "Bearer secret"}, json=NEW)

    assert made.json()["link"].startswith(f"{URL}/join/")


def test_the_demos_links_open_on_a_phone(network, serving):
    with serving("demo --lan") as printed:
        links = re.findall(r"Player: (\S+)", printed)
        assert len(links) == 3
        for link in links:
            assert is_drawn(link, printed)
            page, token = link.replace("/join/", "/v1/campaigns/").split("#")
            answer = network[1](httpx.get, page, headers={"Authorization": f"Bearer {token}"})
            assert answer.json()["you"]["role"] == "player"


def test_the_invitations_advice_brings_a_phone_to_the_table(network, serving):
    on_laptop, on_phone = network

    def create(browser):
        page = browser.new_page(locale="en-GB")
        page.goto(LOCAL)
        page.get_by_label("Name", exact=True).fill("Ford")
        pages.button(page, "Create the campaign").click()
        page.wait_for_url("**/c/*/*")
        return page, f"{page.url}/settings"

    def invite():
        page.goto(settings)
        pages.button(page, "Invite someone").click()
        pages.field(page, "Name").fill("Ana")
        pages.field(page, "Name").press("Enter")
        link = page.locator("#link").input_value()
        drawn = page.locator(".qr-code path.qrline").get_attribute("d")
        assert f'd="{drawn}"' in segno.make_qr(link).svg_inline()
        return link, pages.dialog(page).locator(".notice code").all_inner_texts()

    def join():
        with open_browser() as browser:
            phone = browser.new_page(locale="en-GB", **pages.PHONE)
            phone.goto(URL)
            expect(phone.get_by_text("scan the code of your invitation")).to_be_visible()
            phone.goto(link)
            phone.wait_for_url(f"{URL}/c/*/*")
            phone.goto(f"{phone.url}/settings")
            pages.button(phone, "Show my link").click()
            assert phone.locator("#link").input_value() == link

    stack = ExitStack()
    try:
        with serving("serve", "kept in"):
            page, settings = on_laptop(create, on_laptop(stack.enter_context, open_browser()))
            link, [advice] = on_laptop(invite)
            assert link.startswith(LOCAL)
        with serving(advice.removeprefix("rouleau ")):
            link, advice = on_laptop(invite)
            assert advice == []
            on_phone(join)
    finally:
        on_laptop(stack.close)
