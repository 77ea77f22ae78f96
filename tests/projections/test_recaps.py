import base64
import csv
import hashlib
import io
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from domain.errors import NotFound, UnknownName
from rouleau.application.queries import recaps
from tests.projections.games import HIT, NOTE, check, qin, told
from tests.support.game import Game, demo_game
from tests.support.moves import SYSTEMS, rules_of

TRICKY = [
    "<script>alert(1)</script><img src=x onerror=alert(1)> &amp; </style>",
    "[lien](http://example.com) ![image](x) **gras** _a_ `b` ~~c~~ <b> \\",
    "# Titre | a | b #",
    "1. un",
    "- tiret",
    "> citation",
    "=1+1",
    '@SUM(A1);"=2',
    "{{ 7 * 7 }} {who}",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def page(game, format):
    text = told(game, format)
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return Page(markdown.render(text) if format == "md" else text)


def rows(game, delimiter=";"):
    return list(csv.reader(io.StringIO(told(game, "csv")[1:], newline=""), delimiter=delimiter))


def everywhere(text):
    """A game with that text in each place where people can write."""
    game = Game("qin", name=text)
    game.play_all(
        [
            {"type": "session.start", "title": text},
            rules_of("qin").CAST[0] | {"id": "mei", "name": text},
            {"type": "note", "text": f"{text}\n\n    {text}\r\n{text}"},
            {"type": "encounter.start", "name": text, "characters": ["mei"]},
            check("mei", HIT, note=text),
        ]
    )
    return game


@pytest.mark.parametrize("format", ["md", "html"])
@pytest.mark.parametrize("text", TRICKY)
def test_what_people_type_stays_text(text, format):
    plain, tricky = page(everywhere("Zoé"), format), page(everywhere(text), format)

    assert tricky.tags == plain.tags
    assert tricky.text.count(text) == plain.text.count("Zoé") > 10


@pytest.mark.parametrize("text", [*TRICKY, "+1", "-2+3", "＝1", "a,=1+1", "a\t=1+1"])
def test_no_cell_is_a_formula_whichever_separator_is_expected(text):
    game = everywhere(text)

    assert {len(row) for row in rows(game)} == {15}
    for delimiter in ";,\t":
        cells = [cell for row in rows(game, delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@＝\t"))] == []


def test_controls_never_reach_a_terminal():
    game = everywhere("a\x1b[2Jb\x07\u202ec")

    for format in recaps.MEDIA_TYPES:
        assert not re.search("[\x1b\x07\u202e]", told(game, format))


def test_the_csv_is_as_a_french_spreadsheet_expects():
    game = qin()
    text = game.play(check("mei", HIT, note='Près du "gué" ; 梅\nà minuit'))["text"]

    data = b"".join(recaps.recap(game.principal, "csv"))

    assert data.startswith("Entrée;Séance;".encode("utf-8-sig"))
    assert data.endswith(b"\r\n")
    head, *_, last = rows(game)
    assert (head.index("Type"), head[13:]) == (4, ["Remarques", "Code du type"])
    assert dict(zip(head, last, strict=True)) | {"Date (UTC)": ""} == dict.fromkeys(head, "") | {
        "Entrée": "6",
        "Auteur": "MJ",
        "Type": "Faire un test",
        "Code du type": "check",
        "Personnage": "Mei",
        "Récit": text,
        "Note": 'Près du "gué" ; 梅\nà minuit',
        "Dés": "Yin 1, Yang 9",
        "Issue": "réussite",
        "Total": "11",
        "Marge": "4",
    }


def test_an_english_campaign_is_told_in_english_with_commas():
    game = qin(language="en")
    game.play(type="session.start", title="The ford")

    assert rows(game, ",")[0][:2] == ["Entry", "Session"]
    assert "## Between sessions\n" in told(game)
    assert "## Session 1: The ford\n" in told(game)


def test_it_tells_the_history_as_it_counts_now():
    game = qin()
    notes = [{"type": "note", "text": text} for text in ("un", "deux", "trois")]
    _, one, two, _ = game.play_all([{"type": "session.start"}, *notes])
    game.play(type="undo", entries=[one])
    game.play(type="amend", entry=two, changes={"text": "second"})
    game.play(type="note", text="oubli", before=two)

    assert re.findall("^- (.*)", told(game, session=1), re.MULTILINE)[1:] == [
        "oubli (#12 · ajoutée après coup)",
        "second (#8 · modifiée)",
        "trois (#9)",
    ]


def test_sessions_have_their_titles_and_spans(store):
    game = qin(store)
    end = {"type": "session.end", "title": "Nommée après"}
    game.play_all([{"type": "session.start"}, *[NOTE] * 120, end, NOTE])
    game.play_all([{"type": "session.start", "title": "Le gué"}, NOTE])

    first, second = recaps.sessions(game.principal)

    assert first == {
        "session": 1,
        "title": "Nommée après",
        "first": 6,
        "last": 127,
        "started_at": game.entry(6)["at"],
        "ended_at": game.entry(127)["at"],
        "running": False,
        "entries": 122,
    }
    assert [second[key] for key in ("title", "first", "last", "running", "ended_at")] == [
        "Le gué",
        129,
        130,
        True,
        None,
    ]


def test_refusals_come_before_the_first_chunk():
    principal = qin().principal

    with pytest.raises(UnknownName, match="md, html et csv"):
        recaps.recap(principal, "pdf")
    with pytest.raises(NotFound, match="Il n'y a pas de séance 1"):
        recaps.recap(principal, "md", 1)


def test_a_long_recap_comes_in_chunks_and_tells_of_one_moment(store):
    game = qin(store)
    *_, last = game.play_all([{"type": "note", "text": "é" * 10_000}] * 60)
    before, chunks = told(game), recaps.recap(game.principal, "md")
    received = [next(chunks)]

    game.play(type="undo", entries=[last])

    received += chunks
    assert len(received) > 10
    assert b"".join(received).decode() == before != told(game)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_page_needs_nothing_but_the_style_that_its_policy_allows(system):
    html = told(demo_game(system), "html")

    [style] = re.findall("<style>(.*?)</style>", html, re.DOTALL)

    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}';" in recaps.CONTENT_SECURITY_POLICY
    attributes = {name for _, names in Page(html).tags for name in names}
    assert attributes.isdisjoint({"src", "href", "style"})
    assert not re.search(r"url\(|@import", style)


def test_a_filename_is_safe_in_a_header():
    principal = Game("qin", name='L\'Été "梅" ../x').principal

    assert recaps.filename(principal, "csv", 2) == "recit-l-ete-x-seance-2.csv"
