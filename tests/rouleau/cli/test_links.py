import ifaddr
import pytest

from rouleau.network import network_addresses
from tests.rouleau.cli.shell import for_real
from tests.support.qr_codes import is_drawn


def with_interfaces(monkeypatch, addresses):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in addresses.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


def test_the_public_url_is_the_base_of_every_link(ford, monkeypatch):
    monkeypatch.setenv("ROULEAU_PUBLIC_URL", " https://table.example/ ")
    ford("export Ford ford.jsonl")

    for line in ("new Gué --system qin", "fork Ford --name Rive", "import ford.jsonl --name Lac"):
        made = ford.json(line)
        assert made["link"] == f"https://table.example/join/{made['id']}#{made['gm_token']}"
    assert ford.json("invite Ford Ana --lan")["link"].startswith("https://table.example/join/")
    assert ford.json("invite Ford Bo --url http://b")["link"].startswith("http://b/join/")


def test_a_public_url_that_is_none_invites_nobody(ford, monkeypatch):
    monkeypatch.setenv("ROULEAU_PUBLIC_URL", "table.example")

    ran = ford.run("invite Ford Ana")

    assert (ran.status, "ROULEAU_PUBLIC_URL" in ran.err) == (2, True)
    assert len(ford.json("members Ford")["members"]) == 1


def test_an_invitation_for_the_home_network_has_its_qr_code(ford, monkeypatch):
    with_interfaces(monkeypatch, {"lo": "127.0.0.1", "wlan0": "192.168.1.20"})

    printed = ford("invite Ford Ana --lan")

    link = printed.splitlines()[1]
    assert link.startswith("http://192.168.1.20:8000/join/")
    assert is_drawn(link, printed)
    with_interfaces(monkeypatch, {"lo": "127.0.0.1"})
    assert "no network" in ford.refusal("invite Ford Bo --lan")
    assert len(ford.json("members Ford")["members"]) == 2


def test_a_terminal_that_cannot_draw_the_code_gets_the_link_alone(ford):
    ran = for_real("invite Ford Ana --url http://table.example", {"PYTHONIOENCODING": "cp1252"})

    assert (ran.status, len(ran.out.strip().splitlines())) == (0, 3)


@pytest.mark.parametrize(
    "others",
    [
        {"docker0": "172.17.0.1", "virbr0": "192.168.122.1", "tun0": "10.8.0.2"},
        {"bridge100": "192.168.64.1", "utun3": "100.64.0.9", "en5": "169.254.3.3"},
        {"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1", "lo": ("::1", 0, 0)},
    ],
)
def test_the_wi_fi_comes_before_virtual_networks(monkeypatch, others):
    with_interfaces(monkeypatch, others | {"Wi-Fi": "10.0.0.7"})

    assert network_addresses()[0] == "10.0.0.7"
