"""A saved file keeps its encoding and line ends, is replaced whole or not at all, and two edits of it merge."""

import codecs
import errno
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plc.editing.differences import diff, merge
from plc.editing.file_bytes import encoded_like
from plc.host import file_swap
from plc.host.file_swap import ChangedMeanwhile, FileSwap, Replacement, folder_lock
from plc.model.diagnostics import PlcError, ProjectError
from plc.model.encodings import decoded

TEXT = "# Насос подаёт воду в бак\ncycle: 10ms\nname: насос\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        *((b"", codec) for codec in ("utf-8", "cp1251", "utf-16-le", "utf-16-be")),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_ends(mark, codec, end):
    edited = TEXT.replace("10ms\n", "5ms\ndoc: ещё\n")
    old, new = (mark + text.replace("\n", end).encode(codec) for text in (TEXT, edited))
    assert encoded_like(old, edited, "a.yaml") == new


def test_each_old_line_keeps_its_own_end_and_a_dos_file_its_last_byte():
    assert encoded_like(b"a\r\nb\nc\r\nd\x1a", "a\nnew\nb\nc\nd", "a.st") == b"a\r\nnew\r\nb\nc\r\nd\x1a"


@given(st.text("ab\r\n", max_size=12), st.text("ab\n", max_size=12))
def test_any_text_reads_back_as_it_was_typed(old, text):
    assert decoded(encoded_like(old.encode(), text, "a.st"), "a.st")[0] == text


@pytest.mark.parametrize(
    ("codec", "typed", "words"),
    [
        ("cp1251", "→", "cp1251, which cannot hold '→'"),
        ("utf-8", "\0", "zero byte"),
        ("utf-8", "\ud800", "cannot hold"),
    ],
)
def test_a_character_that_the_file_cannot_hold_is_refused_at_its_place(codec, typed, words):
    with pytest.raises(ProjectError, match=f"a.yaml:2:8: .*{words}"):
        encoded_like(TEXT.encode(codec), TEXT.replace("10ms", typed), "a.yaml")


def test_an_edit_that_would_change_the_guessed_code_page_is_refused():
    with pytest.raises(ProjectError, match="read back as something else"):
        encoded_like(TEXT.encode("cp1251"), "doc: fйvrier dйjа\n", "a.yaml")


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("A b c", "a b C", "A b C"),
        ("A b c", "a B c", "A B c"),
        ("a c", "a b c d", "a c d"),
        ("a X c", "a X c d", "a X c d"),
        ("a new b c", "a B c", "a new B c"),
    ],
)
def test_changes_that_do_not_touch_are_merged(mine, theirs, merged):
    base, mine, theirs, merged = (text.replace(" ", "\n") + "\n" for text in ("a b c", mine, theirs, merged))
    assert merge(base, mine, theirs) == merge(base, theirs, mine) == (merged, [])


@pytest.mark.parametrize(("mine", "theirs"), [("X\n", "Y\n"), ("", "Y\n"), ("b\nX\n", "b\nY\n")])
def test_a_conflict_keeps_both_versions(mine, theirs):
    text, conflicts = merge("a\nb\nc\n", f"a\n{mine}c\n", f"a\n{theirs}c\n")
    assert [text.split("\n")[line - 1] for line in conflicts] == ["<<<<<<< your draft"]
    assert all(line in text.split("\n") for line in (mine + theirs).split())


@given(st.text("abc\n", max_size=30), st.text("abc\n", max_size=30))
def test_a_change_on_one_side_or_the_same_on_both_is_taken_whole(base, changed):
    if changed.strip("\n") and base.strip("\n"):
        assert (
            merge(base, changed, base) == merge(base, base, changed) == merge(base, changed, changed) == (changed, [])
        )
    for sign, number, line in diff(base, changed):
        assert sign == "@" or (base if sign == "-" else changed).split("\n")[number - 1] == line
    assert bool(diff(base, changed)) == (base != changed)


def test_a_diff_shows_three_lines_around_each_change():
    old = "".join(f"{number}\n" for number in range(1, 21))
    rows = diff(old, old.replace("\n2\n", "\n").replace("15\n", "15\nnew\n"))
    assert "".join(sign for sign, _, _ in rows) == " -   @   +   "


@pytest.fixture
def swap(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(b"old")
    olds = {"a": b"old", "lib/new": None, "b": b"old"}
    return FileSwap([Replacement(name, tmp_path / name, old, b"new") for name, old in olds.items()])


def held(folder):
    return {path.relative_to(folder).as_posix(): path.is_dir() or path.read_bytes() for path in folder.rglob("*")}


def test_a_save_can_be_undone_and_leaves_no_spare_file(swap, tmp_path):
    swap.save()
    assert (tmp_path / "lib/new").read_bytes() == (tmp_path / "b").read_bytes() == b"new"
    (tmp_path / "b").write_bytes(b"theirs")
    assert swap.undo() == ["b"]
    assert held(tmp_path) == {"a": b"old", "b": b"theirs"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and owners")
def test_a_file_keeps_its_mode_and_owner(swap, tmp_path):
    (tmp_path / "a").chmod(0o640)
    if os.getuid() == 0:
        os.chown(tmp_path / "a", 1234, 4321)
    before = (tmp_path / "a").stat()
    swap.save()
    swap.close()
    after = (tmp_path / "a").stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)
    assert held(tmp_path) == {"a": b"new", "b": b"new", "lib": True, "lib/new": b"new"}
    assert (tmp_path / "lib/new").stat().st_nlink == 1


@pytest.mark.parametrize("platform", [sys.platform, "darwin"])
def test_another_save_at_the_last_moment_is_kept(swap, tmp_path, monkeypatch, platform):
    exchange, late = file_swap._exchange, [b"theirs"]

    def after_the_check(spare, path):
        if path.name == "b" and late:
            path.write_bytes(late.pop())
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", platform)
            exchange(spare, path)

    monkeypatch.setattr(file_swap, "_exchange", after_the_check)
    with pytest.raises(ChangedMeanwhile, match="b has changed on disk"):
        swap.save()
    assert held(tmp_path) == {"a": b"old", "b": b"theirs"}


def test_a_new_file_does_not_replace_one_that_has_appeared(swap, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/new").write_bytes(b"theirs")
    with pytest.raises(ChangedMeanwhile):
        swap.save()
    assert held(tmp_path) == {"a": b"old", "b": b"old", "lib": True, "lib/new": b"theirs"}


def test_a_full_disk_or_a_read_only_file_changes_nothing(swap, tmp_path, monkeypatch):
    def fill_up(_):
        if len(list(tmp_path.rglob("*.tmp"))) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(PlcError, match=r"cannot save b: No space left on device\. Free some space"):
        swap.save()
    (tmp_path / "b").chmod(0o444)
    with pytest.raises(PlcError, match="cannot save b: the file is read-only"):
        swap.save()
    assert held(tmp_path) == {"a": b"old", "b": b"old"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs locks on folders")
def test_two_controllers_do_not_save_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr("plc.support.file_lock._PAUSE", 0)
    with folder_lock(tmp_path), pytest.raises(PlcError, match="another controller"), folder_lock(tmp_path):
        pass
