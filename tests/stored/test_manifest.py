import pytest

from plc.core.migrations import current_revision
from plc.library.blocks import block_names
from tests.stored import manifest


@pytest.mark.parametrize("revision", manifest.revisions())
def test_what_is_stored_changes_only_with_a_migration(revision):
    assert manifest.unexplained(revision) == [], "docs/recording.md says how to add a migration"


def test_the_manifest_of_this_revision_lists_every_block():
    revision, advice = current_revision(), "run 'python -m tests.stored.manifest'"
    assert {0, revision} <= set(manifest.revisions()), advice
    assert manifest.read(revision).keys() == manifest.stored_at(revision).keys(), advice
    assert manifest.read(revision).keys() >= {f"yaml {name}" for name in block_names()}
