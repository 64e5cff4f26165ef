"""Gives each row its access, and the order of its bytes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from plc.importers.lists import words
from plc.importers.lists.findings import Findings, flag, shown
from plc.importers.lists.headings import READ_ONLY, WRITABLE, Role, folded, says
from plc.importers.lists.options import Options
from plc.importers.lists.register import Register
from plc.importers.lists.words import Access
from plc.model.datatypes import Kind


def read_access(registers: Sequence[Register], options: Options, findings: Findings) -> None:
    written = {each.address: each.place for each in registers if words.names_a_write(each.row[Role.TABLE])}
    for register in registers:
        row, table = register.row, register.address.table
        text, heading = row[Role.ACCESS], row.column(Role.ACCESS).heading
        access = options.access.of(text) or (words.read_access(text) if text else options.access.default)
        if access is None and says(heading, f"{WRITABLE}|{READ_ONLY}"):
            truth = words.read_truth(text or "no")
            access = None if truth is None else Access.READ_WRITE if truth == says(heading, WRITABLE) else Access.READ
        if access is None and text:
            message = f"the access {shown(text)} is not known. Say what it is, as in {flag('access', f'{text}=rw')}."
            findings.ask(f"access {text}", row.place, message)
        elif access is None and written and words.function_codes(row[Role.TABLE]):
            access = Access.READ_WRITE if words.names_a_write(row[Role.TABLE]) else Access.READ
            if table.is_writable and register.address not in written:
                message = (
                    f"the row names no function that writes, as {next(iter(written.values()))} does, so it is "
                    "read-only. --access rw makes such rows writable."
                )
                findings.warn("no write function", row.place, message)
        elif access is None and Role.ACCESS in row.columns and table.is_writable:
            message = "the row gives no access, so it is read-only. --access rw makes such rows writable."
            findings.warn("no access", row.place, message)
        elif access is None:
            access = Access.READ_WRITE
        elif access is not Access.READ and text and not table.is_writable:
            message = f"the access is {shown(text)}, but Modbus has no way to write {register.address}."
            findings.warn("unwritable", row.place, message)
        register.access = access or Access.READ


def read_orders(registers: Sequence[Register], options: Options, findings: Findings) -> None:
    for register in registers:
        row = register.row
        if not register.is_number and register.wire.kind is not Kind.STRING:
            continue
        text, heading = row[Role.ORDER], folded(row.column(Role.ORDER).heading)
        order = options.order.of(text) or _listed_order(text, heading)
        order = order or (register.listed_type.order if register.listed_type else None)
        if text and not order:
            message = f"the order {shown(text)} is not known. Say what it is, as in {flag('order', f'{text}=CDAB')}."
            findings.ask(f"order {text}", row.place, message)
        elif not order and register.has_word_order:
            order = options.order.default
            if order is None:
                message = "the list does not say which register of this value comes first, so the high one does (ABCD)."
                findings.warn("order", row.place, f"{message} If the low one does, give --order CDAB.")
        register.order = order or "ABCD"
        if not register.has_word_order:
            register.order = "BADC" if order in ("BADC", "DCBA") else "ABCD"


def _listed_order(text: str, heading: str) -> str | None:
    if "swap" in heading and (truth := words.read_truth(text)) is not None:
        return ("CDAB" if "word" in heading else "BADC") if truth else "ABCD"
    if folded(text) in ("swap", "swapped"):  # which vendors say of the words
        return "BADC" if "swap" in heading and "word" not in heading else "CDAB"
    order = words.read_order(text)
    is_about_words = "word" in heading and "byte" not in heading and not re.search("dcba|4321|byte", folded(text))
    return "CDAB" if order == "DCBA" and is_about_words else order
