"""What Windows does otherwise, as far as Linux can act it out."""

import errno
import io
import sys
import tomllib
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from rouleau.cli import streams
from tests.rouleau.cli.shell import ROOT


class ClosedPipe(io.RawIOBase):
    def writable(self):
        return True

    def write(self, data):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize(("platform", "said"), [("win32", ""), ("linux", "Invalid argument\n")])
@pytest.mark.parametrize("line", ["log Ford", "export Ford -", "sheet Ford --json"])
def test_a_closed_pipe_ends_it_quietly(ford, monkeypatch, line, platform, said):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(ClosedPipe(), "utf-8", write_through=True))
        patch.setattr(streams, "sys", SimpleNamespace(**vars(sys) | {"platform": platform}))
        ran = ford.run(line)

    assert (ran.status, ran.err) == (1, said)


@pytest.mark.parametrize(
    ("platform", "machine", "has_wheel"),
    [("win32", "ARM64", False), ("win32", "AMD64", True), ("darwin", "arm64", True)],
)
def test_psycopgs_binary_is_required_only_where_it_exists(platform, machine, has_wheel):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    there = {"sys_platform": platform, "platform_machine": machine}

    extras = [
        one.extras
        for one in map(Requirement, listed)
        if one.name == "psycopg" and (not one.marker or one.marker.evaluate(there))
    ]

    assert extras
    assert ({"binary"} in extras) == has_wheel
