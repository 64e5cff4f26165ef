import openpyxl
import pytest


def listing(*addresses, heading="Address", type="uint16"):
    return f"Name;{heading};Type\n" + "".join(f"r{at};{each};{type}\n" for at, each in enumerate(addresses))


@pytest.mark.parametrize(
    ("written", "place"),
    [
        ("30001", "input 0"),
        ("400011", "holding 10"),
        ("465536", "holding 65535"),
        ("4x0011", "holding 10"),
        ("40011.0", "holding 10"),
        ("40011,00", "holding 10"),
        ("40,011", "holding 10"),
        ("40 011", "holding 10"),
        ("4.0011E+04", "holding 10"),
        ("４００１１", "holding 10"),
        ("40011 (0x000A)", "holding 10"),
    ],
)
def test_an_address_that_names_its_table_needs_no_flag(imported, written, place):
    assert imported(listing(written)).places == [place]


@pytest.mark.parametrize("written", ["0x010A", "010Ah", "16#10A", "266", "0266", "16#010A = 00266", "266.0"])
def test_any_other_address_needs_a_table_and_a_base(imported, written):
    question = imported.refusal(listing(written))
    assert "row 2" in question and "--table" in question and "--base 0" in question
    assert "--table" not in imported.refusal(listing(written), "--table=input")
    assert imported(listing(written), "--table=input", "--base=0").places == ["input 266"]
    assert imported(listing(written), "--table=input", "--base=1").places == ["input 265"]


def test_a_heading_may_give_the_base_or_say_hexadecimal(imported):
    assert imported(listing(10, heading="Address (1-based)"), "--table=holding").places == ["holding 9"]
    assert imported(listing(10, heading="Address (hex)"), "--table=holding", "--base=0").places == ["holding 16"]


def test_bare_hexadecimal_is_not_guessed(imported):
    text, flags = listing("0010", "001A"), ("--table=holding", "--base=0")
    assert "row 3: the address '001A' is not decimal" in imported.refusal(text, *flags)
    assert imported(text, *flags, "--addresses=hex").places == ["holding 16", "holding 26"]


def test_a_list_whose_large_addresses_are_not_prefixed(imported):
    question = imported.refusal(listing(30000, 32080, 40001))
    assert "because of '30000' in row 2" in question
    found = imported(listing(30000, 32080, 40001), "--table=holding", "--base=0")
    assert found.places == ["holding 30000", "holding 32080", "holding 40001"]


@pytest.mark.parametrize("flags", [("--table=holding", "--base=0"), ("--table=input", "--base=1")])
def test_flags_that_contradict_the_prefixes_are_not_passed_over(imported, flags):
    assert "--addresses decimal" in imported.refusal(listing(40002), *flags)
    assert imported(listing(40002), *flags, "--addresses=prefixed").places == ["holding 1"]
    assert imported(listing(40002), *flags, "--addresses=decimal").places[0] in ("holding 40002", "input 40001")


def test_the_flags_are_for_the_rows_that_need_them(imported):
    text = "Name,Address,Type\na,40001,uint16\nb,5,bool\n"
    assert "row 3: the address '5' does not name its table" in imported.refusal(text)
    found = imported(text, "--table=coil", "--base=1")
    assert found.places == ["holding 0", "coil 4"]
    assert "row 2: '40001' is read as holding 0" in found.said


def test_a_short_address_needs_a_base_though_others_name_their_tables(imported):
    text = "Name,Table,Address\na,holding,40001\nb,coil,5\n"
    assert "row 3: the list does not say where its addresses start" in imported.refusal(text)
    assert imported(text, "--base=1").places == ["holding 0", "coil 4"]
    assert imported(text, "--base=0").places == ["holding 0", "coil 5"]


def test_a_table_column_in_words_or_function_codes(imported):
    tables = ["Holding Register", "MODBUS_INPUT_REGISTER", "Discrete Input", "0x", "03/06/10", "FC4", "0x02", "1, 5"]
    text = "Name;Register;Function\n" + "".join(f"r{at};{at};{each}\n" for at, each in enumerate(tables))
    expected = ["holding", "input", "discrete", "coil"] * 2
    assert imported(text, "--base=0").places == [f"{table} {at}" for at, table in enumerate(expected)]


def test_a_function_column_that_names_two_tables(imported):
    text = "Name,Register,Function\na,1,03/04\n"
    assert "row 2: '03/04' does not name one table" in imported.refusal(text, "--base=0")
    assert imported(text, "--base=0", "--table=input").places == ["input 1"]
    assert imported(text, "--base=0", "--table=03/04=holding").places == ["holding 1"]


def test_sections_that_are_named_for_their_tables(imported):
    found = imported("Name,Address\nInput registers (FC4),\na,1\nHolding registers,\nb,1\n", "--base=1")
    assert found.places == ["input 0", "holding 0"]
    assert "  # Holding registers\n  b:" in (found.folder / "project.yaml").read_text()


def test_two_address_columns_that_agree_and_two_that_do_not(imported):
    assert imported("Name,Address,Register\na,0,40001\nb,7,40008\n").places == ["holding 0", "holding 7"]
    text = "Name,Address,Register\na,0,40001\nb,9,40008\n"
    assert "'Address' and 'Register' could each be the address" in imported.refusal(text)
    assert imported(text, "--column", "address=register").places == ["holding 0", "holding 7"]


def offsets(heading, scale, count):
    return f"name,address,{heading},offset\n" + "".join(f"r{at},{40001 + at},{scale},{at}\n" for at in range(count))


def test_an_offset_that_climbs_with_the_address_and_has_no_scale_is_left_out_with_a_warning(imported):
    found = imported(text := offsets("unit", "V", 3))
    assert found.each("modbus") == ["holding 0", "holding 1", "holding 2"]
    assert "row 1: the column 'offset' climbs" in found.said and "--column offset=offset" in found.said
    assert imported(text, "--column=offset=offset").tags["r2"]["modbus"]["offset"] == 2
    found = imported("Name,Address,Offset,Type\na,40001,-40,u16\n")
    assert found.each("modbus") == [{"at": "holding 0", "type": "UINT", "offset": -40}]


@pytest.mark.parametrize("scale", ["0.1", ""])
def test_an_offset_beside_a_scale_is_added_to_the_value(imported, scale):
    found = imported(text := offsets("scale", scale, 2))
    assert found.tags["r1"]["modbus"]["offset"] == 1
    assert "row 1: the column 'offset' climbs" in found.said and "--column offset=." in found.said
    assert "offset" not in str(imported(text, "--column=offset=").tags)


def test_an_offset_that_climbs_through_many_rows_is_asked_about(imported):
    assert "--column offset=offset" in imported.refusal(text := offsets("scale", 0.1, 5))
    assert imported(text, "--column=offset=offset").tags["r4"]["modbus"]["offset"] == 4


def workbook(style, *addresses):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Address", "Type"])
    for row, address in enumerate(addresses, 2):
        book.active.append([f"r{row}", address, "bool"])
        book.active.cell(row, 2).number_format = style
    return book


@pytest.mark.parametrize(
    ("style", "addresses", "bits"),
    [
        ("0.00", [40010.10, 40010.11], [10, 11]),
        ("#,##0.00_ ", [40010.00, 40010.01, 40010.10], [0, 1, 10]),
        ("General", [40010.09, 40010.10], [9, 10]),
        ("General", [40010.0, 40010.1, 40010.2], [0, 1, 2]),
        ("0.00", [40010.1, 40010.2], [1, 2]),
        ("General", ["40010.1", "40010.10"], [1, 10]),
    ],
)
def test_a_bit_that_a_workbook_holds_as_a_number(imported, style, addresses, bits):
    found = imported(workbook(style, *addresses))
    assert (found.places, "warning" in found.said) == ([f"holding 9.{bit}" for bit in bits], False)


@pytest.mark.parametrize("addresses", [[40010.9, 40010.1], [40010.9, 40010.1, 40010.11], [40010.0, 40010.1, 40010.11]])
def test_a_number_that_may_be_bit_1_or_bit_10(imported, addresses):
    question = imported.refusal(workbook("General", *addresses))
    assert "row 3: the workbook holds '40010.1'" in question and "--cell 3:address=40010.10" in question
    for bit in (1, 10):
        found = imported(workbook("General", *addresses), f"--cell=3:address=40010.{bit}")
        assert found.places[1] == f"holding 9.{bit}"


def test_a_lone_bit_1_is_read_as_it_is_shown_with_a_warning(imported):
    found = imported(workbook("General", 40010.1))
    assert (found.places, "--cell 2:address=40010.10" in found.said) == (["holding 9.1"], True)


@pytest.mark.parametrize(
    "written", ["40001-40002", "40001, 40002", "40001..40002", "40001/40002", "40001 ~ 40002", "40001 –40002"]
)
def test_a_span_gives_the_width(imported, written):
    assert imported(listing(written, type="unsigned")).tags["r0"] == {"type": "UDINT", "modbus": "holding 0"}


@pytest.mark.parametrize("written", ["4OOO1", "40001 or 40007", "#REF!", "4E+04", "-5", "70000", "tbd"])
def test_an_address_that_cannot_be_read_stops_the_import(imported, written):
    text, flags = listing(1, 2, written), ("--table=holding", "--base=0")
    assert "row 4" in (question := imported.refusal(text, *flags)) and "--skip 4" in question
    assert imported(text, *flags, "--skip=4").places == ["holding 1", "holding 2"]
    assert imported(text, *flags, "--cell=4:address=9").places[2] == "holding 9"


def test_zero_in_a_list_that_is_said_to_count_from_one(imported):
    assert "Give --base 0" in imported.refusal(listing(0), "--table=holding", "--base=1")


@pytest.mark.parametrize(
    "text",
    [
        "Name,Address,Type\nRun,40001.0,bool\nTrip,40001.10,bool\n",
        "Name,Address\nRun,40001.0\nTrip,40001.10\n",
        "Name;Address;Type\nRun;40001,0;bit\nTrip;40001,10;bit\n",
        "Name,Address,Type\nRun,40001,BIT00\nTrip,40001,BIT10\n",
        "Name,Address,Bit\nRun,40001,0\nTrip,40001,10\n",
        "Name,Address,Type,Bit\nStatus,40001,uint16,\nRun,,,bit 0\nTrip,,,bit 10\n",
        "Name,Address\nStatus,40001\nBit 0: Run,\nBit 10 - Trip,\n",
    ],
)
def test_bits_of_a_register(imported, text):
    assert imported(text).tags == {
        "Run": {"type": "BOOL", "modbus": "holding 0.0"},
        "Trip": {"type": "BOOL", "modbus": "holding 0.10"},
    }


def test_a_register_with_a_row_of_its_own_and_rows_for_its_bits(imported):
    text = "Name,Address,Type,Bit,Value\nStatus,30001,word,,4\nRun,30001,bool,0,\nTrip,30001,bool,2,\n"
    found = imported(text)
    assert found.each("default") == [False, True]
    assert "row 2: 'Status' is served as its listed bits" in found.said
    whole = {"type": "UINT", "default": 4, "modbus": "input 0", "doc": "Run (bit 0); Trip (bit 2)"}
    assert imported(text, "--whole-words").tags == {"Status": whole}


def test_a_register_with_fields_of_several_bits_stays_whole(imported):
    found = imported("Name,Address,Bit\nMode,30001,0-2\nOn,30001,3\n")
    assert found.tags == {"Mode": {"type": "WORD", "modbus": "input 0", "doc": "Mode (bits 0-2); On (bit 3)"}}
    assert "Left out (part of a register that is one tag): row 3." in found.said


def test_bits_that_count_from_one(imported):
    text = "Name,Address,Bit\na,30001,1\nb,30001,16\n"
    assert "row 3: a register has no bit 16. Give --first-bit 1" in imported.refusal(text)
    assert imported(text, "--first-bit=1").places == ["input 0.0", "input 0.15"]


def test_overlapping_rows(imported):
    text = "Name,Address,Type\nEnergy,30001,uint32\nPower,30002,uint16\nMode,30003,uint16\n"
    assert "row 3: 'Power' at input 1 overlaps 'Energy' in row 2" in imported.refusal(text)
    assert list(imported(text, "--overlaps=first").tags) == ["Energy", "Mode"]
    found = imported(text, "--overlaps=last")
    assert list(found.tags) == ["Power", "Mode"]
    assert "| 2 | overlapped by another row | Energy \\| 30001 \\| uint32 |" in (found.folder / "README.md").read_text()


def test_a_row_for_reading_and_a_row_for_writing_are_one_register(imported):
    found = imported("Name,Address,Access\nSpeed,40001,R\nSpeed,40001,W\n")
    assert (found.writable, "Left out (the same register again): row 3." in found.said) == ([True], True)


def test_a_row_that_comes_again_with_another_value_is_no_repeat(imported):
    assert "--overlaps" in imported.refusal("Name,Address,Value\nSpeed,40001,1\nSpeed,40001,2\n")


def test_only_one_of_several_devices(imported):
    text = "Slave,Name,Address\n1,a,40001\n2,b,40001\n"
    assert list(imported(text, "--only", "slave=2").tags) == ["b"]


def test_the_system_block_keeps_clear_of_the_device(imported):
    assert imported(listing(30001)).project["modbus"]["system"] == 9000
    assert imported(listing(38950, 465001)).project["modbus"]["system"] == 64000
    crowded = imported(listing(*range(400001, 465536, 1000)))
    assert crowded.program.interface.modbus.system is None
