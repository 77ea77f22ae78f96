"""The README's commands work, and every page's links lead somewhere."""

import re
from pathlib import Path

import pytest

from tests.rouleau.cli.shell import Shell

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        (target.name, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]

    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - {README} <= {target for target, _ in links(README)}


def test_the_readmes_campaign_plays_as_told(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ROULEAU_DATABASE_URL", str(tmp_path / "rouleau.db"))
    lines = re.findall(r"^rouleau (.*)", README.read_text("utf-8"), re.M)

    printed = list(map(Shell(capsys), lines))

    assert "16/21" in printed[-1]
