"""The guide names buttons as the pages do."""

import re

from tests.support.server import ROOT


def test_every_button_in_the_guide_exists_in_both_languages():
    guide = (ROOT / "docs/web-app.md").read_text()
    files = [*ROOT.glob("rouleau/**/*.html"), *ROOT.glob("rouleau/web/**/*.py")]
    files += ROOT.glob("domain/**/*.py")
    source = " ".join(file.read_text() for file in files)
    names = re.findall(r"\*\*([^*]+)\*\* \(\*([^*]+)\*\)", guide)
    assert len(names) > 20
    assert [name for pair in names for name in pair if f'"{name}"' not in source] == []
