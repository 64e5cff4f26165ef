import pytest

from tests.iec.running import check, problems, program, run

DAY = 86_400_000
NUMBERS = "i : INT := 30000; j : INT := -7; u : UINT := 65535; d : DINT := -1; ud : UDINT := 4294967295;"
NUMBERS += "w : WORD := 16#F00F; r : REAL := 2.5; t : TIME := T#90s; yes : BOOL := TRUE; no : BOOL; zero : INT;"


def test_literals():
    check(
        [
            ("DINT", "1_000_000", 1_000_000),
            ("INT", "2#1010_0101", 165),
            ("INT", "8#17", 15),
            ("WORD", "16#FF_fe", 65534),
            ("INT", "INT#-5", -5),
            ("INT", "16#FFFF", -1),
            ("DWORD", "DWORD#16#8000_0000", 2**31),
            ("ULINT", "18446744073709551615", 2**64 - 1),
            ("LINT", "-9223372036854775808", -(2**63)),
            ("REAL", "1.5E3", 1500.0),
            ("REAL", "1E-2", 0.01),
            ("REAL", "REAL#3", 3.0),
            ("LREAL", "0.1", 0.1),
            ("BOOL", "1", True),
            ("BOOL", "BOOL#0", False),
            ("BOOL", "bool#true", True),
            ("TIME", "T#1d2h3m4s5ms", DAY + 7_384_005),
            ("TIME", "time#-1.5s", -1500),
            ("TIME", "t#1h_30m", 5_400_000),
            ("LTIME", "LTIME#250us", 0.25),
            ("DATE", "D#1970-01-03", 2 * DAY),
            ("TOD", "TOD#01:00:00.5", 3_600_500),
            ("TIME_OF_DAY", "TIME_OF_DAY#00:02", 120_000),
            ("DT", "DT#1970-01-02-00:00:01", DAY + 1000),
            ("STRING", "'it$'s $$5$0A$T'", "it's $5\n\t"),
            ("WSTRING", '"ёж $0416"', "ёж Ж"),
            ("STRING", "''", ""),
            ("STRING(3)", "'abcdef'", "abc"),
        ]
    )


def test_operators():
    check(
        [
            ("INT", "2 + 3 * 4 - 10 / 3 MOD 2", 13),
            ("BOOL", "yes OR no AND no", True),
            ("BOOL", "yes XOR yes & no", True),
            ("BOOL", "NOT no AND 1 < 2 = yes", True),
            ("INT", "j / 2", -3),
            ("INT", "j MOD 2", -1),
            ("INT", "i + i", -5536),
            ("INT", "i * 100 / 300", 10000),
            ("DINT", "i + i + 0", 60000),
            ("DINT", "ADD(i, i)", -5536),
            ("DINT", "i + 100000", 130000),
            ("BOOL", "i + i > i", True),
            ("BOOL", "u > j", True),
            ("BOOL", "ud > d", True),
            ("UDINT", "ud + 1", 0),
            ("UDINT", "ud / 2", 2**31 - 1),
            ("INT", "-j", 7),
            ("WORD", "NOT w", 0x0FF0),
            ("WORD", "w AND NOT 16#0F", 0xF000),
            ("BOOL", "w.15 AND NOT w.4", True),
            ("REAL", "j * r", -17.5),
            ("REAL", "j * 0.5", -3.5),
            ("REAL", "r ** 2", 6.25),
            ("INT", "2 ** 10", 1024),
            ("TIME", "t * 2 + T#1s", 181_000),
            ("TIME", "0.5 * t", 45_000),
            ("TIME", "t / 4", 22_500),
            ("TIME", "-t", -90_000),
            ("TIME", "D#2024-03-01 - D#2024-02-28", 2 * DAY),
            ("BOOL", "TOD#12:00:00 + t > TOD#12:01:00", True),
            ("BOOL", "'abc' < 'abd' AND 'ab' < 'abc' AND 'x' = 'x' AND 'x' <> ''", True),
            ("INT", "i / zero", 0),
            ("INT", "i MOD zero", 0),
            ("REAL", "r / zero", 0.0),
        ],
        NUMBERS,
    )


def test_standard_functions():
    check(
        [
            ("INT", "ADD(1, 2, j)", -4),
            ("INT", "SUB(IN2 := j, IN1 := 1)", 8),
            ("INT", "ADD(IN1 := j)", -7),
            ("INT", "ADD_INT(j, 1)", -6),
            ("REAL", "MUL(r, 2, 2)", 10.0),
            ("INT", "ABS(j)", 7),
            ("REAL", "SQRT(r * 10)", 5.0),
            ("REAL", "EXPT(r, 2)", 6.25),
            ("REAL", "LN(EXP(0.0)) + LOG(100.0) + COS(0.0) + SIN(0.0)", 3.0),
            ("INT", "TRUNC(-r)", -2),
            ("WORD", "SHL(w, 4)", 0x00F0),
            ("WORD", "SHR(IN := w, N := 12)", 15),
            ("WORD", "ROL(w, 4)", 0x00FF),
            ("WORD", "ROR(w, 4)", 0xFF00),
            ("DWORD", "SHL(1, 31)", 2**31),
            ("BOOL", "AND(yes, yes, no)", False),
            ("BOOL", "NOT(IN := no)", True),
            ("BOOL", "GT(3, 2, j)", True),
            ("BOOL", "LE(1, 1, j)", False),
            ("INT", "SEL(yes, 1, j)", -7),
            ("REAL", "SEL(no, 1, 2)", 1.0),
            ("STRING", "SEL(yes, 'no', 'indeed')", "indeed"),
            ("INT", "MUX(2, 10, 20, j)", -7),
            ("INT", "MUX(j, 10, 20)", 0),
            ("INT", "MAX(j, -9, -8)", -7),
            ("STRING", "MIN('pear', 'apple')", "apple"),
            ("INT", "LIMIT(0, j, 10)", 0),
            ("TIME", "LIMIT(T#1s, t, T#1m)", 60_000),
            ("TIME", "MULTIME(t, 2)", 180_000),
            ("BOOL", "CONCAT_DATE_TOD(D#2020-01-02, TOD#03:04:05) = DT#2020-01-02-03:04:05", True),
            ("INT", "SIZEOF(d)", 4),
            ("TIME", "TIME()", 10),
            ("REAL", "MEDIAN3(r, 9.0, 4.0)", 4.0),
        ],
        NUMBERS,
    )


def test_string_functions():
    check(
        [
            ("INT", "LEN(s)", 6),
            ("STRING", "LEFT(s, 2)", "ab"),
            ("STRING", "LEFT(s, 99)", "abcdef"),
            ("STRING", "LEFT(s, -1)", ""),
            ("STRING", "RIGHT(s, 2)", "ef"),
            ("STRING", "MID(s, 3, 2)", "bcd"),
            ("STRING", "MID(s, 9, 5)", "ef"),
            ("STRING", "MID(s, 1, 7)", ""),
            ("STRING", "MID(s, 2, 0)", ""),
            ("STRING", "CONCAT(s, '-', s)", "abcdef-abcdef"),
            ("STRING(8)", "CONCAT(s, s)", "abcdefab"),
            ("STRING", "INSERT(s, 'XY', 2)", "abXYcdef"),
            ("STRING", "DELETE(s, 2, 3)", "abef"),
            ("STRING", "REPLACE(s, 'X', 2, 3)", "abXef"),
            ("INT", "FIND(s, 'cd')", 3),
            ("INT", "FIND(s, 'ef')", 5),
            ("INT", "FIND(s, 'efg')", 0),
            ("INT", "FIND(s, '')", 0),
            ("INT", "FIND('a', s)", 0),
            ("BYTE", "s[1]", 98),
        ],
        "s : STRING(6) := 'abcdef';",
    )


@pytest.mark.parametrize("dialect", ["matiec", "codesys"])
def test_conversions_that_both_dialects_share(dialect):
    check(
        [
            ("INT", "REAL_TO_INT(r)", 2),
            ("INT", "REAL_TO_INT(r + 1)", 4),
            ("INT", "REAL_TO_INT(r * 16000)", -25536),
            ("SINT", "INT_TO_SINT(i)", 48),
            ("INT", "UINT_TO_INT(u)", -1),
            ("BOOL", "INT_TO_BOOL(j)", True),
            ("REAL", "BOOL_TO_REAL(yes)", 1.0),
            ("INT", "TO_INT(ud)", -1),
            ("DINT", "REAL_TRUNC_DINT(r + 1)", 3),
            ("WORD", "UINT_TO_BCD_WORD(1234)", 0x1234),
            ("UINT", "WORD_BCD_TO_UINT(16#9876)", 9876),
            ("INT", "BCD_TO_INT(16#42)", 42),
            ("INT", "BCD_TO_INT(16#12C)", 0),
            ("BYTE", "INT_TO_BCD(42)", 0x42),
            ("UDINT", "DT_TO_UDINT(DT#1970-01-02-00:00:01)", 86_401),
            ("BOOL", "DT_TO_DATE(DT#1969-07-20-20:17:00) = D#1969-07-20", True),
            ("BOOL", "DATE_AND_TIME_TO_TIME_OF_DAY(DT#2001-02-03-04:05:06) = TOD#04:05:06", True),
            ("STRING", "INT_TO_STRING(j)", "-7"),
            ("STRING", "UDINT_TO_STRING(ud)", "4294967295"),
            ("STRING", "LINT_TO_STRING(-9223372036854775808)", "-9223372036854775808"),
            ("STRING", "INT_TO_STRING(zero)", "0"),
            ("STRING", "BOOL_TO_STRING(no)", "FALSE"),
            ("STRING", "REAL_TO_STRING(-r)", "-2.5"),
            ("STRING", "LREAL_TO_STRING(0.00125)", "0.00125"),
            ("STRING", "LREAL_TO_STRING(1.5E-20)", "1.5e-20"),
            ("STRING", "DATE_TO_STRING(D#2024-02-29)", "D#2024-02-29"),
            ("STRING", "DT_TO_STRING(DT#1969-12-31-23:59:58)", "DT#1969-12-31-23:59:58"),
            ("STRING", "TOD_TO_STRING(TOD#07:08:09)", "TOD#07:08:09"),
            ("INT", "STRING_TO_INT(' -1_234 rpm')", -1234),
            ("WORD", "STRING_TO_WORD('16#fF')", 255),
            ("INT", "STRING_TO_INT('none')", 0),
            ("LREAL", "STRING_TO_LREAL('-12.75e-1')", -1.275),
            ("BOOL", "STRING_TO_BOOL('True') AND NOT STRING_TO_BOOL('10')", True),
            ("TIME", "STRING_TO_TIME('T#1m2.5s3ms')", 62_503),
            ("BOOL", "STRING_TO_DT('DT#2024-02-29-01:02:03') = DT#2024-02-29-01:02:03", True),
            ("BOOL", "STRING_TO_DATE('D#2000-03-01') = D#2000-03-01", True),
            ("BOOL", "STRING_TO_TOD('TOD#01:02:03.5') = TOD#01:02:03.5", True),
        ],
        NUMBERS,
        dialect=dialect,
    )


@pytest.mark.parametrize(("dialect", "column"), [("matiec", 2), ("codesys", 3)])
def test_what_differs_between_the_dialects(dialect, column):
    cases = [
        ("DINT", "TIME_TO_DINT(t)", 90, 90_000),
        ("REAL", "TIME_TO_REAL(T#1500ms)", 1.5, 1500.0),
        ("TIME", "INT_TO_TIME(2)", 2000, 2),
        ("TIME", "REAL_TO_TIME(r)", 2500, 2.5),
        ("REAL", "r / 25.0 - REAL#0.1", -1.4901161e-09, 0.0),
        ("REAL", "DIV(r, 25.0) - REAL#0.1", 0.0, 0.0),
        ("INT", "LIMIT(8, j, 7)", 8, 7),
        ("INT", "LIMIT(j, 3, i)", 3, 3),
        ("UINT", "REAL_TO_UINT(-r)", 0, 65534),
        ("STRING", "WORD_TO_STRING(w)", "16#f00f", "61455"),
        ("STRING", "REAL_TO_STRING(r * 4)", "10", "10.0"),
        ("STRING", "REAL_TO_STRING(r / 25)", "0.1000000015", "0.1"),
        ("STRING", "TIME_TO_STRING(t + T#5ms)", "T#0d0h1m30s5ms", "T#1m30s5ms"),
    ]
    check([(*case[:2], case[column]) for case in cases], NUMBERS, dialect=dialect)


def test_and_then_leaves_its_right_side_alone():
    bump = "FUNCTION Bump : BOOL VAR_IN_OUT n : INT; END_VAR n := n + 1; Bump := TRUE; END_FUNCTION"
    body = "a := a AND_THEN Bump(n); b := TRUE OR_ELSE Bump(n); c := a OR_ELSE Bump(n);"
    assert run("a, b, c : BOOL; n : INT;", body, bump).values("a b c n") == [False, True, True, 1]


def test_enable():
    body = """
        a := ADD(EN := FALSE, IN1 := 1, IN2 := 2, ENO => a_ok);
        b := ADD(EN := TRUE, IN1 := 1, IN2 := 2, ENO => b_ok);
        c := DIV(IN1 := b, IN2 := a, ENO => c_ok);
        s := CONCAT(EN := a_ok, IN1 := 'x', IN2 := 'y');"""
    plc = run("a, b, c : INT := 9; a_ok, b_ok, c_ok : BOOL := TRUE; s : STRING := 'old';", body)
    assert plc.values("a a_ok b b_ok c c_ok s") == [0, False, 3, True, 0, False, ""]


@pytest.mark.parametrize(
    "statement",
    ["i := d;", "i := r;", "yes := i;", "i := yes;", "t := 5;", "i := t;", "yes := yes + yes;", "r := r AND r;"],
)
def test_narrowing_and_mixing_need_a_conversion(statement):
    assert [problem.code for problem in problems(program(NUMBERS, statement))] == ["E507"]


def test_a_chain_of_thousands_of_terms():
    assert run("one : DINT := 1; sum : DINT;", f"sum := {' + '.join(['one'] * 3000)};")["sum"] == 3000
