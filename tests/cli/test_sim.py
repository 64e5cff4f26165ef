import pytest

from plc import PlcError
from plc.core.recording.inputs import read_inputs
from plc.frontend import loader
from tests.support import plc_command

CLEAN = "scan,level,delays.0,switch,panel.up\n1,1.5,4,0,\n3,-2.25,,1,1\n"


def read(counter, text, encoding="utf-8"):
    (counter / "in.csv").write_bytes(text.encode(encoding))
    rows = read_inputs(counter / "in.csv", loader.load(counter).program.interface)
    return [(scan, request.writes, request.presses) for scan, request in rows]


def test_it_prints_the_first_scan_and_each_change(counter):
    (counter / "in.csv").write_text(CLEAN)
    done = plc_command(
        "sim", counter, "--scans", 9, "--inputs", counter / "in.csv", "--watch", "doubled,count,wait.et,late"
    )
    assert done.stdout.split() == [
        "scan,doubled,count,wait.et,late",
        "1,3.0,0,0,0",
        "3,-4.5,1,0,0",
        "4,-4.5,1,2,0",
        "5,-4.5,1,4,1",
    ]


def test_a_fresh_seed_is_printed_and_repeats_the_run(tmp_path):
    (tmp_path / "in.csv").write_text("scan,bet,command\n1,5,start\n2,,deal\n")
    flags = ["sim", "blackjack", "--scans", 20, "--inputs", tmp_path / "in.csv", "--set", "decks=2"]
    first = plc_command(*flags)
    assert first.stdout.startswith("scan,phase,outcome,")
    assert plc_command(*flags, "--seed", first.stderr.split()[-1]).stdout == first.stdout


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        ("Испытание котла,,\n\n" + CLEAN, "cp1251"),
        ("Scan test of Monday\n" + CLEAN.upper(), "utf-8"),
        (CLEAN.replace("\n", "\n,,,,\n\n"), "utf-8"),
        (CLEAN.replace(",", ";").replace("1.5", "1,5").replace("2.25", "2,25"), "utf-8"),
        (CLEAN.replace(",", "\t"), "utf-8"),
        (CLEAN.replace("1.5", '"1,5"').replace(",4,0", ",T#4ms,FALSE"), "utf-8"),
        (CLEAN.replace(",4,", ", 4 ms ,"), "utf-8"),
        (CLEAN.replace(",1,1", ",1.0,1.0"), "utf-8"),
        ("level,delays.0,Scan,switch,panel.up\n1.5,4,1,0,\n-2.25,,3,1,1\n", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(counter, text, encoding):
    assert read(counter, text, encoding) == read(counter, CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("level\n1\n", "must be called 'scan'"),
        ("scan,levle\n", "in.csv:1: .*Did you mean 'level'"),
        ("scan,count\n", "is an output"),
        ("scan,gain,GAIN\n", "twice"),
        ("scan,gain\n0,1\n", "scans count from 1"),
        ("scan,gain\n2,1\n1,1\n", "in.csv:3: .*sort the rows"),
        ("scan,gain\n1,101\n", "in.csv:2: .*takes 0 to 100"),
        ("scan,level\n1,1,5\n", "a decimal comma needs quotes"),
        ('scan,level\n1,"1,234"\n', "ambiguous"),
    ],
)
def test_a_mistake_is_named_with_its_line(counter, text, cause):
    with pytest.raises(PlcError, match=cause):
        read(counter, text)
