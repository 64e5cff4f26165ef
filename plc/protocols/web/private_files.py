"""Decides which files in a screen's folder are not part of the screen, and must never be served."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from plc.host.options import RunOptions
from plc.model.program import Interface
from plc.protocols.web.file_kinds import HEAD_BYTES, is_usual_in_a_screen, private_by_content, private_by_name
from plc.protocols.web.token_search import holds_token

_MOST_SEARCHED = 20_000  # files, for the other names of a hard link
_ROTATION = r"(?:[-._ ]\d[-._:t\d]*)?"  # as in `audit.log.1`, `audit-20260131.log` and `run.1.jsonl`
# By these a folder is known for what it is, whichever controller made it.
_MARKERS = {
    "in a state folder": ("state.db", "state.db-wal", "state.witness"),
    "in a certificate folder": ("own/private-key.pem",),
}
# What lies at the top of those folders. Where one of them holds the screen itself, only these can be kept back.
_STORED = re.compile(r"state\.(?:db|new|witness).*|lock|old-\d+|own|trusted|rejected")


class PrivateFiles:
    """It looks at the disk for each request, since files come, go and are renamed while the controller runs."""

    def __init__(self, options: RunOptions, interface: Interface, screen: Path) -> None:
        self._screen, self._digests = screen.resolve(), interface.source_digests
        self._token, self._config = options.token, options.config
        self._files = [(kind, path) for kind, path in options.own_files().items() if path]
        self._files += [("a project's source", path) for path in interface.source_paths]
        self._folders = [(kind, path) for kind, path in options.own_folders().items() if path]

    def reason(self, asked: Path, path: Path) -> str | None:
        """What the file is, if it is private. `path` is `asked` with its links and short names resolved."""
        return next(filter(None, self._reasons(asked, path, path.stat())), None)

    def _reasons(self, asked: Path, path: Path, status: os.stat_result) -> Iterator[str | None]:
        """The cheapest first."""
        yield from (kind for kind, own in self._files if _is_same(own, status))
        yield from map(self._by_place, dict.fromkeys([asked, path]))
        if not is_usual_in_a_screen(path.name) and self._holds_more_than_the_screen():
            yield "not of a type that pages use, and the screen shares its folder with the project"
        with path.open("rb") as file:
            yield private_by_content(path.name, file.read(HEAD_BYTES))
            if any(size == status.st_size for size, _ in self._digests):
                file.seek(0)
                is_copy = (status.st_size, hashlib.file_digest(file, "sha256").digest()) in self._digests
                yield "a project's source" if is_copy else None
        if self._config and _is_copy(path, status, self._config):
            yield "a copy of the config file"
        if holds_token(path, self._token):
            yield "a file that holds the engineering token"
        if status.st_nlink > 1:  # not private in itself, since package managers install files as hard links
            yield from map(self._by_place, self._names_of(status))

    def _by_place(self, path: Path) -> str | None:
        relatives = (kind for kind, own in self._files if _is_rotated(path, own))
        return private_by_name(path.name) or next(relatives, None) or self._by_folder(path)

    def _by_folder(self, path: Path) -> str | None:
        for inner, folder in zip([path, *path.parents], path.parents, strict=False):
            status = folder.stat()
            kinds = [kind for kind, own in self._folders if _is_same(own, status)]
            kinds += [kind for kind, names in _MARKERS.items() if any(os.path.exists(folder / each) for each in names)]
            if kinds and (not self._screen.is_relative_to(folder) or _STORED.fullmatch(inner.name.casefold())):
                return kinds[0]
        return None

    def _holds_more_than_the_screen(self) -> bool:
        return any(path.resolve().is_relative_to(self._screen) for _, path in (*self._files, *self._folders))

    def _names_of(self, status: os.stat_result) -> Iterator[Path]:
        """The names that a file has in the folders that the controller knows."""
        roots = [*(path for _, path in self._folders), self._screen, *(path.parent for _, path in self._files)]
        entries = islice(_files_under(path.resolve() for path in roots), _MOST_SEARCHED)
        paths = (Path(entry.path) for entry in entries if entry.inode() == status.st_ino)
        return (path for path in paths if _is_same(path, status))


def _is_same(path: Path, status: os.stat_result) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), status)
    return False


def _is_copy(path: Path, status: os.stat_result, own: Path) -> bool:
    with suppress(OSError):
        return 0 < status.st_size == own.stat().st_size and path.read_bytes() == own.read_bytes()
    return False


def _is_rotated(path: Path, own: Path) -> bool:
    """Also true of the name itself, whatever file has it now."""
    for each in (own, own.resolve()):
        stem, suffix = re.escape(each.stem.casefold()), re.escape(each.suffix.casefold())
        pattern = f"{stem}{_ROTATION}{suffix}{_ROTATION}"
        if re.fullmatch(pattern, path.name.casefold()) and _is_same(each.parent, path.parent.stat()):
            return True
    return False


def _files_under(roots: Iterable[Path]) -> Iterator[os.DirEntry[str]]:
    """Level by level, so that one huge folder does not use up the search."""
    folders = list(dict.fromkeys(map(str, roots)))
    seen = set(folders)
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield entry
                elif entry.path not in seen and not entry.name.startswith("."):
                    seen.add(entry.path)
                    folders.append(entry.path)
