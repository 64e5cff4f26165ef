from tests.testing.test_plugin import run_pytest

TESTS = """
@pytest.mark.plc(target="modbus")
def test_served(plc):
    assert plc.address.startswith("127.0.0.1:")

@pytest.mark.plc(target="local")
def test_in_process(plc):
    plc.restore(plc.snapshot())

@pytest.mark.plc(target="serial")
def test_misspelt(plc):
    pass
"""


def test_the_markers_target_wins_over_the_option(counter):
    output = run_pytest(counter, TESTS, "--plc-target=opcua")
    assert "\n2 passed, 1 error" in output
    assert "the marker's target is 'local', 'modbus' or 'opcua', not 'serial'" in output
