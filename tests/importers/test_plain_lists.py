"""A list with the usual headings and ordinary cells needs no flag but for its table and its base."""

import pytest

from plc.importers.lists import words


def shapes(found):
    return [(tag["type"], tag.get("size") or tag.get("length")) for tag in found.tags.values()]


def test_every_heading_at_once(imported):
    found = imported(
        "name,address,type,scale,offset,unit,access,order,length,value,min,max,description\n"
        "Power,30001,U16,2,5,W,RO,,,105,15,205,Drawn\n"
        "Energy,30002,int64,,,Wh,R,CDAB,,7,,,\n"
        "Model,40001,string,,,,R,,16,EM-1,,,\n"
        "Curve,40021,float,,,,RW,ABCD,3,1.5,,,\n"
        "Start,40031.2,bit,,,,W,,,1,,,\n"
    )
    assert shapes(found) == [("REAL", None), ("LINT", None), ("STRING", 16), ("REAL", 3), ("BOOL", None)]
    assert found.each("default") == [105, 7, "EM-1", 1.5, True]
    assert found.writable == [False, False, False, True, True]
    power = found.tags["Power"]
    assert (power["min"], power["max"]) == (15, 205)
    assert power["modbus"] == {"at": "input 0", "type": "UINT", "scale": 2, "offset": 5}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("40001,uint16,2", [("UINT", 2)]),
        ("40001,uint16,2 40003,uint16,", [("UINT", 2), ("UINT", None)]),
        ("40001,uint16,2 40002,uint32,4", [("UINT", None), ("UDINT", None)]),
        ("40001,uint16,10 40101,string,16", [("UINT", 10), ("STRING", 16)]),
        ("40001,float,1 40003,real,2", [("REAL", None), ("REAL", None)]),
        ("40001,float32,6", [("REAL", 6)]),
        ("40001,float32,6 40007,uint16,", [("REAL", 3), ("UINT", None)]),
        ("40001,float32,4 40009,uint16,", [("REAL", 4), ("UINT", None)]),
        ("40001,real,4 40009,uint16,", [("REAL", 4), ("UINT", None)]),
        ("40001,float32,2 40003,float32,3", [("REAL", None), ("REAL", 3)]),
        ("40001,float32,2 40003,float32,6", [("REAL", None), ("REAL", 3)]),
        ("40001,uint16,1 40002,string,16 40010,uint32,2", [("UINT", None), ("STRING", 16), ("UDINT", None)]),
        ("40001,string, 40005,uint16,", [("STRING", 8), ("UINT", None)]),
        ("00001,bool,8 00009,bool,1", [("BOOL", 8), ("BOOL", None)]),
    ],
)
def test_the_length_of_an_array_or_a_string(imported, rows, expected):
    text = "name,address,type,length\n" + "".join(f"r{at},{row}\n" for at, row in enumerate(rows.split()))
    assert shapes(imported(text)) == expected


def test_a_string_with_no_length_has_room_for_its_value(imported):
    found = imported("name,address,type,value\nModel,40001,string,Hello\n")
    assert (shapes(found), "row 2: the string has no length" in found.said) == ([("STRING", 6)], True)


def test_a_table_column_beside_a_function_column(imported):
    text = "name,table,function,address\na,holding,03 Read Holding Registers,1\nb,input,04,1\n"
    assert imported(text, "--base=1").places == ["holding 0", "input 0"]
    assert "could each be the table" in imported.refusal(text.replace("04", "03"), "--base=1")


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("INT", ["16-bit integer", "SI16", "Signed Int 16"]),
        ("UINT", ["UI16", "16 bit word", "Unsigned 16-bit integer"]),
        ("UDINT", ["double word", "uint32 swapped", "32-bit unsigned int"]),
        ("DINT", ["long int", "32-bit signed integer"]),
        ("REAL", ["single precision", "32-bit floating point", "Float (IEEE 754)", "float swapped"]),
        ("LREAL", ["double precision", "64-bit double"]),
    ],
)
def test_more_words_for_types(name, spellings):
    assert {words.read_type(each).datatype(None).name for each in spellings} == {name}


def test_more_words_for_orders_and_access(imported):
    orders = ["normal", "swapped", "big-endian byte swap", "little-endian byte swap", "low byte first"]
    text = "name,address,type,order,access\n"
    found = imported(text + "".join(f"r{at},{40001 + 2 * at},u32,{each},writable\n" for at, each in enumerate(orders)))
    usual = "CDAB" if found.project["modbus"]["word_order"] == "low-first" else "ABCD"
    read = [place["order"] if isinstance(place, dict) else usual for place in found.each("modbus")]
    assert read == ["ABCD", "CDAB", "BADC", "CDAB", "DCBA"]
    assert all(found.writable)


@pytest.mark.parametrize(
    ("cells", "is_kept"),
    [
        ("Reserve,uint16,,Battery reserve in percent", True),
        ("Reserve,uint16,,", True),
        ("Reserved,uint16,kWh,", True),
        ("Spare,uint16,,Runs the spare pump", True),
        ("Pad,uint16,,Temperature of the heating pad", True),
        ("Reserved,uint16,,", False),
        ("Reserve,,,", False),
        ("Spare 2,uint16,,Reserved for future use", False),
        ("Reserved,uint16,-,Always reads 0", False),
    ],
)
def test_a_row_is_reserved_only_if_it_says_nothing_else(imported, cells, is_kept):
    found = imported(f"address,name,type,unit,description\n40001,a,uint16,,\n40002,{cells}\n")
    assert (len(found.tags), "Left out (reserved): row 3" in found.said) == (1 + is_kept, not is_kept)


def test_a_number_whose_name_starts_like_a_bit(imported):
    found = imported("name,address,type\nBit 3 counter,40001,u16\nBit 2 Run,40002,u16\nBit 3 Trip,40002,u16\n")
    assert list(found.tags) == ["Bit_3_counter", "Run", "Trip"]
    assert found.places == ["holding 0", "holding 1.2", "holding 1.3"]
