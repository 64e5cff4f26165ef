"""The same tests on every target."""

import math
from datetime import timedelta

import pytest

from plc import Controller, PlcError, Unsupported
from tests.support.projects import write_project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("counter"))


@pytest.fixture(scope="module")
def runs(project, module_plc):
    return {clock: module_plc(project, "--clock", clock, servers="modbus opcua") for clock in ("manual", "real")}


@pytest.fixture(params=["local", "modbus manual", "modbus real", "opcua manual", "opcua real"])
def plc(request, project):
    if request.param == "local":
        return Controller.load(project)
    protocol, clock = request.param.split()
    run = request.getfixturevalue("runs")[clock]
    controller = Controller.connect(run.opcua if protocol == "opcua" else run.modbus_url, project)
    request.addfinalizer(controller.close)
    return controller


def test_an_assignment_and_a_press_return_after_their_scan(plc):
    before = plc["count"]
    plc["GAIN"] = 3
    for presses in (1, 2, 3):
        plc.press("panel.up")
        assert (plc["count"], plc["product"]) == (before + presses, 3 * (before + presses))


def test_several_values_land_in_one_scan(plc):
    plc.write({"gain": 4, "scratch": -2, "panel.up": True})
    assert (plc["product"], plc["scratch"]) == (4 * plc["count"], -2)


def test_each_type_reads_back(plc):
    plc["level"] = 0.1
    plc["delays"] = ["1.5s", 20]
    plc["delays.1"] = timedelta(seconds=2)
    assert (plc["doubled"], plc["delays"], plc["delays[1]"]) == (0.2, [1500, 2000], 2000)
    assert (plc["alive"], plc.quality("doubled")) == (True, "good")
    plc["level"] = math.nan
    assert math.isnan(plc["doubled"])


def test_time_passes_in_scans(plc):
    plc["switch"] = False
    plc["delays.0"] = "40ms"
    plc["switch"] = True
    plc.run_for("40ms")
    assert plc["late"] is True
    first = plc.scans
    with pytest.raises(TimeoutError, match="still false after 10ms"):
        plc.run_until(lambda: not plc["late"], timeout="10ms")
    assert plc.scans >= first + 5


def test_a_condition_may_be_structured_text(plc):
    plc["switch"], plc["delays.0"], plc["level"] = False, "40ms", 1.5
    plc["switch"] = True
    plc.run_until("late AND doubled = 3.0 AND GOOD(doubled) AND delays[0] = T#40ms")
    assert plc["late"] is True
    with pytest.raises(TimeoutError, match="'NOT late' was still false after 10ms"):
        plc.run_until("NOT late", timeout="10ms")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"scratch": 77, "gain": 101}, "'gain' takes 0 to 100"),
        ({"scratch": 77, "count": 1}, "read-only"),
        ({"gian": 1}, "Did you mean 'gain'"),
        ({"gain": 1.5}, "whole number"),
        ({"panel.down": True}, "'panel' has up, other"),
        ({"panel": 3}, "takes 1 to 2"),
    ],
)
def test_a_refused_write_names_the_cause_and_changes_nothing(plc, values, cause):
    with pytest.raises(PlcError, match=cause):
        plc.write(values)
    plc.step()
    assert plc["scratch"] != 77


def test_the_manual_clock_takes_the_same_scans_as_the_process(runs, project):
    def scans_taken(plc):
        plc.step(2)
        first = plc.scans
        plc.press("panel.other")
        plc.press("panel.other")
        plc.write({"switch": True, "gain": 1, "level": 2})
        plc.step(6000)
        return plc.scans - first

    assert scans_taken(Controller.load(project)) == 6004
    for url in (runs["manual"].modbus_url, runs["manual"].opcua):
        with Controller.connect(url, project) as plc:
            assert scans_taken(plc) == 6004


def test_a_press_waits_for_its_scan_after_another_connection_pressed_the_same(runs, project):
    for url in [runs["manual"].modbus_url] * 2 + [runs["manual"].opcua]:
        with Controller.connect(url, project) as plc:
            before = plc["count"]
            plc.press("panel.up")
            assert plc["count"] == before + 1


def test_a_tag_that_the_controller_lacks_is_a_failure_and_no_reason_to_skip(runs, tmp_path):
    other = write_project(tmp_path, "inputs: {absent: {type: INT, modbus: holding 500}}")
    for url in (runs["real"].modbus_url, runs["real"].opcua):
        with Controller.connect(url, other) as plc, pytest.raises(PlcError) as caught:
            plc["absent"]
        assert not caught.errisinstance(Unsupported)


def test_what_a_wire_cannot_do_says_why(runs, project):
    with Controller.connect(runs["real"].modbus_url, project) as plc:
        for attempt, reason in [
            (lambda: plc["wait.et"], "not published"),
            (lambda: plc["unmapped"], "no Modbus address"),
            (lambda: plc.quality("count"), "no 'status' address"),
            (lambda: plc.write({"switch": True, "gain": 1}), "one Modbus request"),
            (lambda: plc.force("gain", 1), "cannot force"),
            (plc.snapshot, "cannot take a snapshot"),
        ]:
            with pytest.raises(Unsupported, match=reason):
                attempt()


@pytest.mark.parametrize(
    "url", ["localhost:502", "http://localhost", "modbus://", "modbus://a:b", "modbus://a?unit=256"]
)
def test_a_wrong_url_is_explained(project, url):
    with pytest.raises(PlcError, match="is not modbus://HOST:PORT"):
        Controller.connect(url, project)
