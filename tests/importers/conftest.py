import pytest

from tests.importers.lists import Importer


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    return Importer(tmp_path_factory)
