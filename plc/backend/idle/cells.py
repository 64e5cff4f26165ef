"""Memory as formulas. A cell is a place that the scan stores to, and its type is an integer or BOOL."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from plc.backend.idle.formulas import FORMS, Formula, Formulas, bits_type
from plc.model.datatypes import BOOL, ULINT, USINT, Buffer, DataType

_UNSIGNED = {1: USINT, 2: FORMS["H"], 4: FORMS["I"], 8: ULINT}
Shapes = dict[int, tuple[int, DataType]]  # for each byte of a cell: where the cell starts, and its type


class Cells:
    """Cells are found as the stores come, and where two overlap the wider one wins.

    So an access may turn out to have had the wrong shape. Then `is_settled` is false, and the scan must be unrolled
    again with the `shapes` that are known by now.
    """

    def __init__(self, make: Formulas, memory: Buffer, forced: Buffer, shapes: Shapes) -> None:
        self._make, self._memory, self._forced, self.shapes = make, memory, forced, shapes
        self.values: dict[Any, Formula] = {}  # by the offset of a cell, or by a mutable variable
        self.trail: list[tuple[Any, Formula | None]] = []  # what each change of those has replaced
        self._outside: set[tuple[int, int]] = set()  # the offset and width of each read that met no cell
        self._has_reshaped = False

    def is_settled(self) -> bool:
        for offset, width in self._outside:
            if any(at in self.shapes for at in range(offset, offset + width)):
                return False
        return not self._has_reshaped

    def set(self, key: Any, value: Formula) -> None:
        self.trail.append((key, self.values.get(key)))
        self.values[key] = value

    def changes_since(self, mark: int) -> dict[Any, Formula]:
        return {key: self.values[key] for key, _ in self.trail[mark:]}

    def undo_to(self, mark: int) -> dict[Any, Formula]:
        """Gives the changes that it takes back."""
        changes = self.changes_since(mark)
        for key, old in reversed(self.trail[mark:]):
            if old is None:
                del self.values[key]
            else:
                self.values[key] = old
        del self.trail[mark:]
        return changes

    def before(self, offset: int) -> Formula:
        """What the cell held when the scan began."""
        return self._input(self.shapes[offset][1], offset)

    def _input(self, form: DataType, offset: int) -> Formula:
        return self._make.input(form, offset, form.unpack(self._memory, offset))

    def load(self, form: DataType, offset: int) -> Formula:
        make, value = self._make, None
        for start, piece in self._pieces(offset, bits_type(form)):
            if start not in self.shapes:
                self._outside.add((start, piece.width))
            held = self.values.get(start) or self._input(piece, start)
            if start == offset and piece.width == form.width:
                return make.viewed_as(form, held)
            moved = self._moved(held, start - offset)
            value = moved if value is None else make.op("or", ULINT, value, moved)
        assert value is not None
        return make.viewed_as(form, make.viewed_as(_UNSIGNED[form.width], value))

    def store(self, offset: int, value: Formula) -> None:
        make, form = self._make, bits_type(value.type)
        value = make.viewed_as(form, value)
        if forced := int.from_bytes(self._forced[offset : offset + form.width], "little"):
            if forced.bit_count() == 8 * form.width:
                return  # memory already holds what is forced
            value = self._blend(self._moved(value, 0), self.load(form, offset), forced)
        self._claim(offset, form)
        for start, piece in self._pieces(offset, form):
            if start == offset and piece.width == form.width:
                self.set(start, make.viewed_as(piece, value))
                continue
            written = (1 << 8 * form.width) - 1 << 8 * (offset - start + 8) >> 64
            self.set(start, self._blend(self._moved(value, offset - start), self.load(piece, start), ~written))

    def pieces_to_copy(self, target: int, origin: int, size: int) -> Iterator[tuple[int, DataType]]:
        """Each starts so far into the copy. They follow the cells, so that a number is copied as a number."""
        done = 0
        while done < size:
            form = _UNSIGNED.get(size, USINT) if self._looks_like_new_number(target, origin, size) else USINT
            for at in (origin + done, target + done):
                start, found = self.shapes.get(at, (-1, USINT))
                if start == at and form.width <= found.width <= size - done:
                    form = found
            yield done, form
            done += form.width

    def _looks_like_new_number(self, target: int, origin: int, size: int) -> bool:
        if size not in _UNSIGNED or target % size:
            return False
        return all(self.shapes.keys().isdisjoint(range(at, at + size)) for at in (target, origin))

    def _claim(self, offset: int, form: DataType) -> None:
        """Afterwards each of these bytes is in a cell."""
        shapes, end = self.shapes, offset + form.width
        start, known = shapes.get(offset, (-1, form))
        if start == offset and known.width == form.width and (known is not BOOL or form is BOOL):
            return  # a BOOL cannot hold other bytes, so there it gives way
        met = [shapes[at] for at in range(offset, end) if at in shapes]
        if all(offset <= start and start + piece.width <= end for start, piece in met):
            self._has_reshaped |= bool(met)
            shapes.update(dict.fromkeys(range(offset, end), (offset, form)))
            if (offset, form.width) in self._outside and self._is_only_read_as(form, offset):
                self._outside.remove((offset, form.width))
        else:
            for at in range(offset, end):
                if shapes.get(at, (at, BOOL))[1] is BOOL:
                    self._claim(at, USINT)

    def _is_only_read_as(self, form: DataType, offset: int) -> bool:
        return not any(("input", code, offset) in self._make.known for code in FORMS if code != form.code)

    def _pieces(self, offset: int, form: DataType) -> Iterator[tuple[int, DataType]]:
        """The cells that these bytes lie in, and the bytes that lie in none."""
        at, end = offset, offset + form.width
        if at not in self.shapes and self.shapes.keys().isdisjoint(range(at, end)):
            yield offset, form
            return
        while at < end:
            start, piece = self.shapes.get(at, (at, USINT))
            yield start, piece
            at = start + piece.width

    def _moved(self, value: Formula, places: int) -> Formula:
        """Its bytes as a ULINT, so many places higher."""
        make = self._make
        wide = make.viewed_as(ULINT, make.viewed_as(_UNSIGNED[value.type.width], value))
        if not places:
            return wide
        return make.op("shl" if places > 0 else "shr", ULINT, wide, make.const(USINT, 8 * abs(places)))

    def _blend(self, new: Formula, old: Formula, kept: int) -> Formula:
        """`old` with the bits of the ULINT `new`, but for those in `kept`."""
        make = self._make
        parts = (
            make.op("and", ULINT, value, make.const(ULINT, ULINT.wrap(mask)))
            for value, mask in ((new, ~kept), (self._moved(old, 0), kept))
        )
        return make.viewed_as(old.type, make.viewed_as(_UNSIGNED[old.type.width], make.op("or", ULINT, *parts)))
