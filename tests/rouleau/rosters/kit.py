"""Roster files, and a campaign to bring them into."""

import csv
import io
import zipfile
from pathlib import Path

import pytest
from xlsxwriter import Workbook

from domain.errors import Problem
from rouleau.application.commands import rosters
from rouleau.application.queries.rosters import export_roster
from tests.support.game import Game

FILES = Path(__file__).with_name("files")
ASPECTS = "Métal;Eau;Feu;Bois;Terre"
ODS = (
    '<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" '
    'xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:spreadsheet>'
    '<table:table table:name="A">{}</table:table></office:spreadsheet></office:body>'
    "</office:document-content>"
)


class RosterGame(Game):
    def bring(self, file, preview=False, worksheet=None):
        data = file.encode() if isinstance(file, str) else file
        roster = rosters.read_file(self.principal, data, worksheet)
        return rosters.import_roster(self.principal, roster, preview).as_json()

    def refuses(self, file):
        before = self.state()
        with pytest.raises(Problem) as refused:
            self.bring(file)
        assert self.state() == before
        return refused.value

    def export(self, format="csv", blank=False):
        return export_roster(self.principal, format, blank=blank).content

    def sheets(self):
        return self.state()["characters"]


def sheets_from(file, system="qin"):
    game = RosterGame(system)
    game.bring(file)
    return game.sheets()


def sample(system):
    return (FILES / f"{system}.csv").read_text("utf-8")


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def xlsx(merged=(), **worksheets):
    file = io.BytesIO()
    options = {"in_memory": True, "strings_to_numbers": True, "default_date_format": "d-mmm"}
    with Workbook(file, options) as workbook:
        for name, rows in worksheets.items():
            sheet = workbook.add_worksheet(name)
            for cells in merged:
                sheet.merge_range(cells, "")
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def rewritten(workbook, part, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


def ods(rows, more=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": ODS.format(table + more),
        }
    )
