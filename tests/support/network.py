"""A laptop and a phone on a network of their own: two namespaces, joined by a virtual cable."""

import ctypes
import os
import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.programs import installed

LAPTOP, PHONE = "192.168.77.1", "192.168.77.2"


def _ip(line):
    subprocess.run([installed("ip"), *line.split()], check=True)


def _enter(namespace):
    with open(f"/run/netns/{namespace}") as file:
        assert ctypes.CDLL(None).setns(file.fileno(), 0) == 0


def _runner(thread):
    return lambda work, *given, **named: thread.submit(work, *given, **named).result()


@contextmanager
def home_network():
    """Gives `on_laptop` and `on_phone`, which call a function there, in a thread of their own.

    The sockets and the processes that it opens stay there, and can reach nothing else.
    """
    if os.geteuid() != 0:
        pytest.skip("It takes root, to make network namespaces")
    laptop, phone = names = [f"rouleau-{secrets.token_hex(6)}" for _ in range(2)]
    with ExitStack() as stack:
        for name in names:
            _ip(f"netns add {name}")
            stack.callback(_ip, f"netns delete {name}")
        _ip(f"-n {laptop} link add wlan0 type veth peer name wlan0 netns {phone}")
        runners = []
        for name, address in ((laptop, LAPTOP), (phone, PHONE)):
            _ip(f"-n {name} address add {address}/24 dev wlan0")
            _ip(f"-n {name} link set wlan0 up")
            _ip(f"-n {name} link set lo up")
            thread = ThreadPoolExecutor(1, initializer=_enter, initargs=(name,))
            runners.append(_runner(stack.enter_context(thread)))
        yield runners
