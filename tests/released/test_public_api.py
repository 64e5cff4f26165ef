"""What users copy from us becomes a promise, so the bundled projects and the docs use only the public API."""

import ast
import re

import pytest

import plc
from tests.support import ROOT

PUBLIC = {"plc", "plc.bundled", *(f"plc.{name}" for name in plc.__all__)}
RETIRED = {f"plc.{path.stem}" for path in (ROOT / "plc" / "released").glob("[a-z]*")} | {"plc.released"}
INTERNAL = {f"plc.{path.stem}" for path in (ROOT / "plc").glob("[a-z]*") if path.suffix in ("", ".py")} - PUBLIC
# Developers run this module to write docs/blocks.md. It is no example for users.
REFERENCE_WRITER = "plc.library.blocks.reference"

COPIED = [*ROOT.glob("projects/**/*.py"), *ROOT.glob("plc/cli/template/*.py.txt")]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("projects/**/*.md"), *ROOT.glob("plc/cli/**/*.md")]

_IMPORT = re.compile(r"\bfrom (plc[\w.]*) import (\([^)]*\)|[\w*, ]+)|(?:\bimport|-m) +(plc[\w.]*\w)")


def package_of(name):
    return ".".join(name.split(".")[:2])


def imported_by(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def named_in_strings(code):
    """Modules for `import_module` or `python -m`."""
    strings = (node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant))
    return (text for text in strings if isinstance(text, str) and package_of(text) in INTERNAL | RETIRED)


def shown_in(page):
    for module, names, whole in _IMPORT.findall(page):
        yield from [whole] if whole else (f"{module}.{name}" for name in re.findall(r"(?:^|[,(])\s*([\w*]+)", names))


def private(names):
    return sorted(name for name in names if name.startswith("plc.") and package_of(name) not in PUBLIC)


def short(path):
    return path.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("path", sorted(COPIED), ids=short)
def test_a_file_that_users_copy_imports_only_the_public_api(path):
    code = path.read_bytes()
    assert private([*imported_by(code), *named_in_strings(code)]) == []


@pytest.mark.parametrize("path", sorted(PAGES), ids=short)
def test_a_page_shows_only_the_public_api(path):
    assert private(set(shown_in(path.read_text(encoding="utf-8"))) - {REFERENCE_WRITER}) == []


def test_the_product_does_not_import_its_retired_modules():
    """The import contract knows them only as `plc.released.loader`, and cannot see `plc.loader`."""
    imports = ((short(path), name) for path in ROOT.glob("plc/**/*.py") for name in imported_by(path.read_bytes()))
    assert [(file, name) for file, name in imports if package_of(name) in RETIRED] == []


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("import plc.core.machine", ["plc.core.machine"]),
        ("from plc import Controller, loader as old", ["plc.loader"]),
        ("from plc.model.values import (\n    SECOND,\n)", ["plc.model.values.SECOND"]),
        ("from plc import PlcError\nfrom plc.bundled.cards import stack_of\nimport plc", []),
    ],
)
def test_both_searches_tell_private_from_public(code, found):
    assert private(imported_by(code)) == private(shown_in(f"```python\n{code}\n```")) == found


def test_a_module_that_is_run_by_name_is_found():
    assert private(shown_in("Run `python -m plc.host.child`.")) == ["plc.host.child"]
    assert private(named_in_strings("run(['-m', 'plc.host.child', 'plc.xml'])")) == ["plc.host.child"]
