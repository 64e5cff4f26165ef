"""Copies of a large memory that cost only what has changed in it.

A `PagedBytes` never changes, just as `bytes` never do, so whoever holds one holds one whole scan. It is cut into pages,
and a later copy shares with it every page that has stayed the same. If a scan changes one element of a 10 MB array, the
next copy has one new page of 4 kB. Which pages differ between two copies is then a matter of comparing references.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, compress, count
from operator import is_not
from typing import Any, TypeVar, cast, final, overload

PAGE_BITS = 12
PAGE = 1 << PAGE_BITS
LARGE = 16 * PAGE  # below this, copying and comparing the whole is as cheap
ZEROS = bytes(PAGE)  # all the pages that hold nothing else are this one

# Pages come in groups, so that a copy with one new page needs one new group, and not a list of thousands.
_GROUP_BITS = 6
_GROUP = 1 << _GROUP_BITS
_IN_PAGE, _IN_GROUP = PAGE - 1, _GROUP - 1
_BLANK_GROUP = (ZEROS,) * _GROUP

Span = tuple[int, int]  # a start, and the first offset past the end
Patch = tuple[int, bytes]  # an offset, and what goes there


def pages_of(start: int, stop: int) -> range:
    """The numbers of those that hold a byte of the span."""
    return range(start >> PAGE_BITS, (stop + _IN_PAGE) >> PAGE_BITS) if stop > start else range(0)


def joined(spans: Iterable[Span], gap: int = 0) -> list[Span]:
    """In order, and as one where no more than `gap` bytes lie between two."""
    result: list[Span] = []
    for start, stop in sorted(spans):
        if result and start <= result[-1][1] + gap:
            result[-1] = result[-1][0], max(stop, result[-1][1])
        else:
            result.append((start, stop))
    return result


@final
class PagedBytes:
    """An index gives a number and a slice gives `bytes`. Turning the whole into `bytes` is dear."""

    __slots__ = ("_groups", "_made_from", "_size", "_start")
    __iter__: Any = None  # or `bytearray` would take it for a list of numbers, and read it byte by byte

    def __init__(self, size: int, groups: tuple[tuple[bytes, ...], ...] = (), start: int = 0) -> None:
        """With only a size, it holds zeros. Its first byte lies at `start` in the first group."""
        self._size, self._start = size, start
        self._groups = groups or (_BLANK_GROUP,) * -(-size // (PAGE * _GROUP))
        # The groups of the copy before, and which of their pages were replaced. Several readers will ask for those.
        self._made_from: tuple[object, list[int]] = None, []

    def __reduce__(self) -> tuple[Any, ...]:
        return PagedBytes, (self._size, self._groups, self._start)

    @staticmethod
    def of(data: bytes | bytearray) -> PagedBytes:
        return PagedBytes(len(data)).following(data, pages_of(0, len(data)))

    def __len__(self) -> int:
        return self._size

    def __bytes__(self) -> bytes:
        return self[:]

    @overload
    def __getitem__(self, place: int) -> int: ...

    @overload
    def __getitem__(self, place: slice) -> bytes: ...

    def __getitem__(self, place: int | slice) -> int | bytes:
        if not isinstance(place, slice):
            if not -self._size <= place < self._size:
                raise IndexError("index out of range")
            at = self._start + place % self._size
            return self._page(at >> PAGE_BITS)[at & _IN_PAGE]
        start, stop, step = place.indices(self._size)
        if step != 1:
            return self[start:stop][::step] if step > 0 else self[stop + 1 : start + 1][::step]
        if stop <= start:
            return b""
        start, stop = start + self._start, stop + self._start
        first, last = start >> PAGE_BITS, (stop - 1) >> PAGE_BITS
        page, begin, end = self._page(first), start & _IN_PAGE, stop - (last << PAGE_BITS)
        if first == last:
            return page[begin:end]
        return b"".join([page[begin:], *map(self._page, range(first + 1, last)), self._page(last)[:end]])

    def _page(self, number: int) -> bytes:
        return self._groups[number >> _GROUP_BITS][number & _IN_GROUP]

    def part(self, start: int, stop: int) -> PagedBytes:
        """A slice that shares the pages. Only a part that starts at 0 can be given new pages."""
        skipped, inside = divmod(self._start + start, PAGE * _GROUP)
        end = -(-(self._start + stop) // (PAGE * _GROUP))
        return PagedBytes(stop - start, self._groups[skipped:end], inside)

    def with_pages(self, pages: Mapping[int, bytes]) -> PagedBytes:
        """`pages` are by their numbers."""
        if not pages:
            return self
        groups, opened = list(self._groups), dict[int, list[bytes]]()
        for number, page in pages.items():
            if (group := opened.get(place := number >> _GROUP_BITS)) is None:
                group = opened[place] = list(groups[place])
            group[number & _IN_GROUP] = ZEROS if page == ZEROS else page
        for place, group in opened.items():
            groups[place] = tuple(group)
        new = PagedBytes(self._size, tuple(groups), self._start)
        new._made_from = self._groups, sorted(pages)
        return new

    def following(self, memory: bytes | bytearray, numbers: Iterable[int]) -> PagedBytes:
        """A copy of `memory`, which may differ from this one only in the pages with these numbers."""
        pages, groups, view = {}, self._groups, memoryview(memory)
        for number in numbers:
            old, at = groups[number >> _GROUP_BITS][number & _IN_GROUP], number << PAGE_BITS
            if not memory.startswith(old, at) and (new := bytes(view[at : at + PAGE]).ljust(PAGE, b"\0")) != old:
                pages[number] = new
        return self.with_pages(pages)

    def patched(self, patches: Iterable[Patch], like: PagedBytes | None = None) -> PagedBytes:
        """A page that comes out as `like` has it is shared with that."""
        opened: dict[int, bytearray] = {}
        for offset, data in patches:
            start = self._start + offset
            for number in pages_of(start, start + len(data)):
                page = opened.get(number) or opened.setdefault(number, bytearray(self._page(number)))
                before = start - (number << PAGE_BITS)  # negative on all but the patch's first page
                piece = data[max(0, -before) : PAGE - before]
                page[max(0, before) : max(0, before) + len(piece)] = piece
        model = like if like is not None and self._is_laid_out_as(like) else self
        return self.with_pages(
            {number: old if page == (old := model._page(number)) else bytes(page) for number, page in opened.items()}
        )

    def pages_since(self, old: PagedBytes) -> dict[int, bytes]:
        """What `old.with_pages` needs to give this one."""
        return {number: self._page(number) for number in self._unshared(old)}

    def _is_laid_out_as(self, other: PagedBytes) -> bool:
        return self._size == other._size and self._start == other._start

    def _unshared(self, old: PagedBytes) -> list[int]:
        return self._made_from[1] if self._made_from[0] is old._groups else list(self._compared_with(old))

    def _compared_with(self, old: PagedBytes) -> Iterator[int]:
        mine, theirs, own = self._groups, old._groups, pages_of(self._start, self._start + self._size)
        for place in compress(count(), map(is_not, mine, theirs)):
            for number in compress(count(place << _GROUP_BITS), map(is_not, mine[place], theirs[place])):
                if number in own:
                    yield number


Image = bytes | PagedBytes  # a copy of memory, or of its first part
AnyImage = TypeVar("AnyImage", bound=Image)


def changed_pages(old: Image, new: Image) -> list[int]:
    """In order, the numbers of all the pages in which two images of one size differ, and perhaps of some others."""
    if not (isinstance(old, PagedBytes) and isinstance(new, PagedBytes) and new._is_laid_out_as(old)):
        return [number for number in pages_of(0, len(new)) if page_of(old, number) != page_of(new, number)]
    if not (shift := new._start):
        return new._unshared(old)
    starts = ((number << PAGE_BITS) - shift for number in new._unshared(old))
    return sorted(set(chain.from_iterable(pages_of(max(0, at), min(at + PAGE, len(new))) for at in starts)))


def page_of(image: Image, number: int) -> bytes:
    return image[number << PAGE_BITS : (number + 1) << PAGE_BITS]


def are_equal(one: Image, other: Image) -> bool:
    if len(one) != len(other):
        return False
    return all(page_of(one, number) == page_of(other, number) for number in changed_pages(one, other))


def part_of(image: Image, start: int, stop: int) -> Image:
    return image.part(start, stop) if isinstance(image, PagedBytes) else image[start:stop]


def patched(image: AnyImage, patches: Iterable[Patch]) -> AnyImage:
    if isinstance(image, PagedBytes):
        return cast(AnyImage, image.patched(patches))
    changed = bytearray(image)
    for offset, data in patches:
        changed[offset : offset + len(data)] = data
    return cast(AnyImage, bytes(changed))
