"""Sheets as programs really save them, and small workbooks that stand for huge ones.

LibreOffice 7.4 saved the files in data/sheets/libreoffice.
"""

import io
import sys
import zipfile
from pathlib import Path

import pytest
from command_line import data, mistake, output

import bigtwo as bt
from bigtwo._sheets import SheetFile

SHEETS = Path(__file__).parent.parent / "data" / "sheets"
TOTALS = [19, -1, -1, -17]
needs_memory_cap = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")


@pytest.fixture(autouse=True)
def among_the_sheets(monkeypatch):
    monkeypatch.chdir(SHEETS)


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("big5.csv --encoding big5", "阿明 小華 志偉 美玲"),
        ("four-cell-title.csv", "Ann Bo 007 Di"),
        ("friday.xlsx", "Ann Bo Cy Di"),
        ("initials.csv", "JC KC AH Di"),
        ("numbered-players.csv", "1 2 3 4"),
        ("player-called-sum.csv", "Ann Sum Cy Di"),
        ("subtotal.csv", "Ann Bo Cy Di"),
        ("total-in-chinese.csv", "阿明 小華 志偉 美玲"),
        ("total-without-label.csv", "Ann Bo Cy Di"),
        *(
            (f"libreoffice/evening.{end}", "阿明 007 JC Di")
            for end in ("csv", "xlsx", "xls", "ods")
        ),
        ("libreoffice/two-evenings.xlsx --worksheet friday", "Ann Bo Cy Di"),
    ],
)
def test_each_sheet_has_the_same_two_hands(arguments, names):
    result = data(f"score {arguments}")
    assert (result["names"], len(result["hands"]), result["totals"]) == (names.split(), 2, TOTALS)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("wrong-winner.csv", "row 3 names Bo as the winner, but Ann has no cards"),
        ("big5.csv", 'save it as xlsx or as "CSV UTF-8", or give bigtwo score its --encoding'),
        ("libreoffice/formula-error.xlsx", "row 2: Ann has '#DIV/0!'"),
        ("libreoffice/two-evenings.xlsx", "'Friday' and 'Saturday' all have rows of counts"),
        ("libreoffice/two-evenings.xlsx --worksheet Sunday", "choose 'Friday' or 'Saturday'"),
        *((f"libreoffice/far-cell.{end}", "a workbook may") for end in ("xlsx", "xls", "ods")),
    ],
)
def test_a_refusal_names_its_cause(arguments, reason):
    assert reason in mistake(f"score {arguments}")


def test_what_was_read_is_said_first():
    assert output("score friday.xlsx").splitlines()[:4] == [
        "Read 2 hands of Ann, Bo, Cy and Di, under the standard rules.",
        "Left out row 1: above the header.",
        "Left out row 6: a total.",
        "Left out column A 'hand': the hands' numbers.",
    ]
    assert data("score friday.xlsx")["left_out"][1] == {"places": ["row 6"], "reason": "a total"}


def test_a_workbook_is_never_saved_over(tmp_path):
    (path := tmp_path / "s.xlsx").write_bytes((SHEETS / "libreoffice/resaved.xlsx").read_bytes())
    assert "--save to a new file" in mistake(f"score --resume '{path}'")


def changed(name, part, old, new):
    """The workbook, with some text replaced in one of its parts."""
    with (
        zipfile.ZipFile(SHEETS / name) as source,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target,
    ):
        assert old in source.read(part)
        for each in source.namelist():
            contents = source.read(each)
            target.writestr(each, contents.replace(old, new, 1) if each == part else contents)
    return file.getvalue()


def xlsx(old, new):
    return changed("friday.xlsx", "xl/worksheets/sheet1.xml", old, new)


def ods_with_block(rows, columns, text):
    block = (
        b'<table:table-row table:number-rows-repeated="%d"><table:table-cell'
        b' table:number-columns-repeated="%d" office:value-type="string"><text:p>%s</text:p>'
        b"</table:table-cell></table:table-row></table:table>"
    ) % (rows, columns, text)
    return changed("libreoffice/evening.ods", "content.xml", b"</table:table>", block)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: xlsx(b"<row", b" " * 100_000_000 + b"<row"), "unpack to 100,000,000 bytes"),
        (lambda: xlsx(b'r="E6"', b'r="Z100000"'), "span 2,500,000 cells"),
        (lambda: xlsx(b'r="E6"', b'r="XFD1048576"'), "damaged or too large"),
        pytest.param(
            lambda: xlsx(b'r="E6"', b'r="CQ1048576"'), "bytes of memory", marks=needs_memory_cap
        ),
        pytest.param(
            lambda: ods_with_block(10**6, 90, b"x"), "bytes of memory", marks=needs_memory_cap
        ),
        (lambda: ods_with_block(100, 50, b"x" * 1000), "4,000,000 characters"),
        (lambda: (SHEETS / "friday.xlsx").read_bytes()[:-30], "damaged or cut short"),
        (lambda: (SHEETS / "libreoffice/evening.xls").read_bytes()[:2000], "damaged"),
        (lambda: xlsx(b"</sheetData>", b"</row></c>"), "damaged"),
    ],
    ids=range(9),
)
def test_a_huge_or_damaged_workbook_is_refused(make, reason):
    with pytest.raises(bt.BigTwoError, match=reason):
        SheetFile(make())


def test_a_range_that_is_only_claimed_does_no_harm():
    file = SheetFile(xlsx(b"A1:E6", b"A1:XFD1048576"))
    assert list(file.read(bt.Rules()).sheet.totals) == TOTALS
