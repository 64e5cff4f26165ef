import os

from plc.support import cache


def test_a_full_cache_drops_its_oldest_code_and_keeps_what_is_of_another_kind(tmp_path, monkeypatch):
    monkeypatch.setenv("PLC_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_MOST_FILES", 5)
    monkeypatch.setattr(cache, "_FILES_KEPT", 3)
    folder = cache.private_folder("cache")
    for age, name in enumerate(["nodes-2.1.0", "unfinished", "a.o", "b.o", "c.o"]):
        cache.cached(name, name.encode)
        os.utime(folder / name, (age, age))
    assert cache.cached("a.o", bytes) == b"a.o"  # which makes it recent
    cache.cached("d.o", bytes)
    assert sorted(os.listdir(folder)) == ["a.o", "c.o", "d.o", "nodes-2.1.0"]
