"""The same list as people really save it, and files that are no list at all."""

import csv
import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

METER = Path(__file__).with_name("meter.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(METER)))


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.replace("_", " "))
        for row in rows:
            sheet.append(row)
    return book


def repacked(book, change):
    """With its first sheet's XML changed."""
    book.save(before := io.BytesIO())
    with zipfile.ZipFile(before) as old, zipfile.ZipFile(after := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet1.xml") else old.read(name))
    return after.getvalue()


def as_typed(cell):
    """What a spreadsheet makes of a cell."""
    try:
        return cell if cell.startswith(("00", "0x")) else float(cell)
    except ValueError:
        return {"true": True, "false": False, "": None}.get(cell, cell)


GERMAN = [[cell.replace(".", ",") if cell[-1:].isdigit() else cell for cell in row] for row in ROWS]
FORMS = {
    "bom and crlf": saved().encode("utf-8-sig"),
    "utf-16 with tabs": saved(delimiter="\t").encode("utf-16"),
    "german excel": saved(GERMAN, delimiter=";").encode("cp1252"),
    "sep line": "sep=;\n" + saved(delimiter=";"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "titles and empty rows": "Acme EM-300, register list; rev. 2\n\n,,,\n" + METER.replace("\nReset", "\n,,\nReset"),
    "repeated headings": METER.replace("\nReset", f"\n{','.join(ROWS[0])}\nReset"),
    "padding": saved([["", *(f" {cell}\xa0" for cell in row), ""] for row in ROWS]),
    "no-break spaces": METER.replace("Voltage L1", "Voltage\xa0L1"),
    "columns reversed": saved([row[::-1] for row in ROWS]),
    "a footer": METER + "\nPage 1 of 1\n",
    "workbook": workbook(Cover=[["Acme"]], Registers=[["Title"], [], *([*map(as_typed, row)] for row in ROWS)]),
}


@pytest.fixture(scope="module")
def clean(imported):
    return imported(METER).tags


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_gives_the_same_tags(imported, clean, form):
    assert imported(FORMS[form]).tags == clean


@pytest.mark.parametrize(
    ("headings", "encoding", "flags"),
    [
        ("Parameter Name;Modbus Address;Data Type;Scale Factor;Units;R/W", "ascii", []),
        ("TAG_NAME;register;datatype;multiplier;uom;Read/Write", "ascii", []),
        ("Bezeichnung;Adresse;Datentyp;Faktor;Einheit;Zugriff", "ascii", []),
        ("Наименование;Адрес регистра;Тип данных;Множитель;Ед. изм.;Доступ", "cp1251", []),
        ("名称;寄存器地址;数据类型;系数;单位;读写", "gbk", ["--encoding=gbk"]),
        ("Wat;Waar;Type;Scale;Unit;Access", "ascii", ["--column=name=Wat", "--column=address=waar"]),
        ("Wat;Waar;Type;Scale;Unit;Access", "ascii", ["--column=name=A", "--column=address=B"]),
    ],
)
def test_headings(imported, headings, encoding, flags):
    found = imported(f"{headings}\nU1;40001;int16;0,1;V;R\n".encode(encoding), *flags)
    place = {"at": "holding 0", "type": "INT", "scale": 0.1, "read_only": True}
    assert found.tags == {"U1": {"type": "REAL", "unit": "V", "modbus": place}}


def test_a_list_with_no_headings(imported):
    text = "40001;Speed;u16\n40002;Torque;s16\n"
    assert "A '40001', B 'Speed', C 'u16'" in imported.refusal(text)
    found = imported(text, "--column=address=A", "--column=name=B", "--column=type=C")
    assert dict(zip(found.tags, found.each("type"), strict=True)) == {"Speed": "UINT", "Torque": "INT"}


def test_two_tables_with_different_columns_on_one_sheet(imported):
    found = imported("Name,Address,Type\na,30001,s16\n\nAddress,Access,Name\n40001,R,b\n")
    assert (list(found.tags), found.places, found.writable) == (["a", "b"], ["input 0", "holding 0"], [False, False])


def test_every_row_becomes_a_tag_or_is_reported(imported):
    found = imported(
        "Title\nName,Address\nBasics,\na,30001\nReserved,30002\n,30003\nb,\n# c,30005\nSee 2.1, page 7\n", "--skip=9"
    )
    assert list(found.tags) == ["a", "c"]
    readme = (found.folder / "README.md").read_text()
    left_out = [line.split(" | ")[:2] for line in readme.splitlines() if line[2:3].isdigit()]
    assert left_out == [
        ["| 1", "above the headings"],
        ["| 3", "a heading or a note"],
        ["| 5", "reserved"],
        ["| 6", "no name or type"],
        ["| 7", "a heading or a note"],
        ["| 9", "skipped by --skip"],
    ]


def test_which_sheet(imported):
    book = workbook(Single=[["Name", "Address"], ["a", 30001]], Three=[["Name", "Address"], ["b", 30001.0]])
    assert "--sheet Single, --sheet Three" in imported.refusal(book)
    assert list(imported(book, "--sheet=three").tags) == ["b"]
    assert "row 2 of 'Three': 'b' at input 0 overlaps 'a' in row 2 of 'Single'" in imported.refusal(book, "--sheet=all")
    assert list(imported(book, "--sheet=all", "--skip=Single!2").tags) == ["b"]
    assert "its sheets are 'Single', 'Three'" in imported.refusal(book, "--sheet=Two")
    book["Single"].sheet_state = "hidden"
    assert "Sheets that were not read: 'Single'." in imported(book).said


def test_sheets_that_are_named_for_their_tables(imported):
    book = workbook(Coils=[["Name", "Address"], ["a", 1]], Holding_Registers=[["Name", "Address"], ["b", 1]])
    assert imported(book, "--base=1").places == ["coil 0", "holding 0"]


def test_merged_cells_and_headings_on_two_rows(imported):
    book = workbook(
        List=[
            ["Name", "Address", None, "Range", None, "Access"],
            [None, "Dec", "Hex", "Min", "Max", None],
            ["a", 16, "10", 1, 5, "R"],
            ["b", 26, "1A", 2, 6, None],
        ]
    )
    for cells in ("A1:A2", "B1:C1", "D1:E1", "F1:F2", "F3:F4"):
        book["List"].merge_cells(cells)
    found = imported(book, "--table=holding", "--base=0", "--access=rw")
    assert (found.places, found.each("max"), found.writable) == (["holding 16", "holding 26"], [5, 6], [False, False])


def test_a_description_that_runs_on_beside_a_merged_address(imported):
    book = workbook(List=[["Address", "Description"], [30001, "Valve"], [None, "1 is open"]])
    book["List"].merge_cells("A2:A3")
    assert imported(book).tags == {"Valve": {"type": "UINT", "modbus": "input 0", "doc": "1 is open"}}


def test_columns_that_only_their_cells_tell(imported):
    found = imported("Name,Address,X,Y,Z\na,1,Holding register,>f,RO\nb,3,Holding register,<H,RW\n", "--base=0")
    assert found.each("type") == ["REAL", "UINT"]
    assert found.each("modbus") == [{"at": "holding 1", "read_only": True}, {"at": "holding 3", "order": "BA"}]


def test_a_column_that_is_empty_until_far_down(imported):
    text = "Name,Address,Scale\n" + "".join(f"r{at},{30001 + at},\n" for at in range(400)) + "last,31000,0.1\n"
    assert imported(text).scales[-1] == 0.1


def test_numbers_as_a_workbook_holds_them(imported):
    book = workbook(List=[["Name", "Address", "Type", "Scale"], ["a", 1, "bool"], ["b", 30001, "u16", 0.1 * 3]])
    book["List"]["B2"].number_format = "00000"
    found = imported(book)
    assert (found.places, found.scales) == (["coil 0", "input 0"], [1, 0.3])


def test_a_formula_gives_its_saved_result(imported):
    book = workbook(List=[["Name", "Address"], ["a", 30001], ["b", "=B2+2"]])
    assert "row 3: the address '=B2+2' cannot be read, since it is a formula with no saved" in imported.refusal(book)
    calculated = repacked(book, lambda xml: xml.replace(b"</f><v />", b"</f><v>30003</v>"))
    assert imported(calculated).places == ["input 0", "input 2"]


def test_a_scale_that_became_a_date(imported):
    book = workbook(List=[["Name", "Address", "Scale"], ["a", 30001, datetime.date(2026, 1, 10)]])
    assert "row 2: the scale '2026-01-10' cannot be read, since a spreadsheet has" in imported.refusal(book)
    assert imported(book, "--cell=2:scale=1/10").scales == [0.1]


SMALL = workbook(List=[["Name", "Address"], ["a", 30001]])
ROW = b"<row><c><v>1</v></c></row>"
BAD_FILES = {
    "is empty": b"",
    "no rows under its headings": "Name,Address\n",
    "holds no registers": "Name,Address\nReserved,30001\n",
    "no headings that are known": "Dear customer,\nthank you.\n",
    "row 2: a quote that is never closed": 'Name,Address,Notes\na,30001,"5 inch\nb,30002,x\n',
    "row 2: the row has more cells than the headings": "Name,Address,Type\nVolts, phase,30001,u16\nb,30002,u16\n",
    "perhaps in 0,1": "Name,Address,Scale,Unit\na,30001,0,1,V\n",
    "an old or a password-protected Excel file": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "row 2: the address '%MW5' cannot be read": "Name,Address\na,%MW5\n",
    "is a PDF": b"%PDF-1.7",
    "not a text file": b"Name,Address\na\0,30001\n",
    "as an xlsx workbook": repacked(SMALL, lambda xml: xml[:-50]),
    "limit of 10 MB": b"a" * 10_000_001,
    "limit of 20,000 rows": "Name,Address\n" + "a,1\n" * 20_000,
    "over the limit of 20,000": repacked(SMALL, lambda xml: xml.replace(b"</row>", b"</row>" + ROW * 10_000)),
    "limit of 262,144 addresses": "Name,Address,Words\n" + "a,30001,2000\n" * 200,
    "limit of 32,767 characters": "Name,Address\n" + "a" * 40_000 + ",1\n",
    "unpacks to more than the limit": repacked(SMALL, lambda xml: xml + b" " * 32_000_000),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_file_that_cannot_be_imported(imported, cause):
    assert cause in imported.refusal(BAD_FILES[cause])


def test_a_merge_over_the_whole_sheet_fills_no_memory(imported):
    merge = b'</sheetData><mergeCells><mergeCell ref="C1:XFD1048576"/></mergeCells>'
    assert imported(repacked(SMALL, lambda xml: xml.replace(b"</sheetData>", merge))).places == ["input 0"]


@pytest.mark.parametrize(
    "flag", ["--table=memory", "--type=x=y", "--skip=a", "--cell=5", "--column=colour=A", "--base=2"]
)
def test_a_flag_that_cannot_be_read(imported, flag):
    assert flag.partition("=")[0] in imported.refusal(METER, flag)
