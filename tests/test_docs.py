import re

import pytest

from plc.backend.llvm.module import llvm_text
from plc.ir.printer import printed
from tests.iec.plcopen import sheets
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("projects/*/README.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_source_file_that_a_page_names_exists(page):
    named = re.findall(r"`((?:plc|tests)/[\w./]+)`", page.read_text(encoding="utf-8"))
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_walk_through_the_compiler_shows_what_the_compiler_makes():
    sheet = sheets.Sheet()
    sheet.coil("motor", sheet.contact("stop", sheet.contact("start", sheet.rail()), negated="true"))
    built = sheets.build(sheets.project(sheets.pou(sheet, "start stop motor: BOOL")))
    page = (ROOT / "docs" / "compiler.md").read_text(encoding="utf-8")
    assert f"```text\n{printed(built.body, built.program)}\n```" in page
    assert re.search(r"```llvm\n(.*?)```", page, re.DOTALL)[1] in llvm_text(built.body)
