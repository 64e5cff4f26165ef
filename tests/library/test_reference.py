from plc.library.blocks.reference import reference_page
from tests.project.building import page


def test_the_reference_is_current():
    assert page("blocks.md") == reference_page(), "run: python -m plc.library.blocks.reference > docs/blocks.md"
