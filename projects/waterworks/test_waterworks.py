import pytest

pytestmark = pytest.mark.plc("waterworks", start_time="2026-06-01T12:00", timezone="Europe/Berlin")
STATIONS = ("north", "south", "east")


def listed(plc):
    return [alarm["name"] for alarm in plc.alarms()]


@pytest.mark.plc(start_time="2026-05-31T23:59")
def test_a_day(plc):
    plc.run_for("1m")
    assert plc.quality("master.yesterday") == "bad"
    levels, pumps_seen = [], set()
    for _ in range(24 * 12):
        plc.run_for("5m")
        levels += [plc[f"{name}.level"] for name in STATIONS]
        pumps_seen |= {number for number, runs in enumerate(plc["north.run"]) if runs}
        assert plc["master.lowest"] == pytest.approx(min(levels[-3:]), abs=0.2)
    assert 29 < min(levels) < max(levels) < 96
    assert pumps_seen == {0, 1, 2}
    pumped = plc.plant("north").pumped
    assert pumped["night"] > 2.5 * pumped["day"]
    assert plc["master.yesterday"] == pytest.approx(3 * 72_000 * 24, rel=0.001)
    assert plc.quality("master.yesterday") == "good"
    assert plc.alarms(history=True) == []


def test_a_station_goes_on_without_its_link_and_the_master_says_so(plc):
    plc.run_for("1m")
    plc.inject("disconnect", link="master.south_link")
    plc.run_for("30s")
    assert plc.quality("master.lowest") == "bad"
    assert not plc["master.alarm"]
    plc.run_for("1m")
    assert plc["master.lost"] == [False, True, False]
    assert listed(plc) == ["master.south_lost"]

    plc.plant("south").volume = 300
    plc.run_until(lambda: plc["south.running"] == 1, timeout="5s")

    plc.clear_faults()
    plc.run_until(lambda: not plc["master.alarm"], timeout="5s")
    assert (plc["master.lowest"], plc.quality("master.lowest")) == (25, "good")


@pytest.mark.parametrize(("member", "figure"), [("north", "master.lowest"), ("meter2", "master.flow")])
def test_the_master_does_not_trust_what_a_stopped_member_still_answers(plc, member, figure):
    qualities = []
    for change in (plc.stop, plc.start):
        change(member)
        plc.run_for("35s")
        qualities.append(plc.quality(figure))
    assert qualities == ["bad", "good"]


def test_a_meter_that_is_lost_at_midnight_spoils_the_days_figure(plc):
    qualities = []
    for day, is_cut in enumerate([False, False, True, False, False], 1):
        plc.set_time(f"2026-06-0{day}T23:59")
        if is_cut:
            plc.inject("disconnect", link="master.meter1_link")
        plc.run_for("2m")
        plc.clear_faults()
        qualities.append(plc.quality("master.yesterday"))
    assert qualities == ["bad", "good", "bad", "bad", "good"]


def test_the_operators_request_fills_every_reservoir_once(plc):
    plc.run_for("1m")
    plc.press("master.request.fill")
    plc.run_until(lambda: plc["master.running"] == 3, timeout="15s")
    for name in STATIONS:
        plc.plant(name).volume = 0.96 * plc.plant(name).capacity
    plc.run_until(lambda: plc["master.running"] == 0, timeout="15s")
    plc.plant("east").volume = 0.5 * plc.plant("east").capacity
    plc.run_for("1m")
    assert plc["east.running"] == 0


def test_the_next_pump_takes_over_from_one_that_trips(plc):
    plc.press("north.request.fill")
    plc.run_for("5s")
    duty = plc["north.duty"]
    plc[f"north.tripped[{duty}]"] = True
    assert plc["north.run"] == [number == (duty + 1) % 3 for number in range(3)]
    assert listed(plc) == [f"north.pump.{duty}.trip"]


def test_a_pump_in_manual_is_left_out_of_the_turns_and_cannot_overfill(plc):
    plc["south.manual"] = [True, False]
    plc.press("south.request.fill")
    plc.run_for("5s")
    assert plc["south.run"] == [False, True]
    plc["south.start[0]"] = True
    plc["south.start[0]"] = False
    assert plc["south.run"] == [True, True]
    plc.plant("south").volume = 0.96 * plc.plant("south").capacity
    plc.run_for("2s")
    assert plc["south.run"] == [False, False]


@pytest.mark.parametrize(("share", "alarm"), [(0.15, "east.low_level"), (0.99, "east.high_level")])
def test_a_level_far_outside_its_band_raises_an_alarm(plc, share, alarm):
    plc.plant("east").volume = share * plc.plant("east").capacity
    plc.run_for("15s")
    assert listed(plc) == [alarm]


def test_the_pumps_stop_without_a_level(plc):
    plc.press("east.request.fill")
    plc.plant("east").sensor_works = False
    plc.step()
    assert plc["east.run"] == [False, False]
    plc.run_for("10s")
    assert plc.quality("master.lowest") == "bad"
    assert listed(plc) == ["east.no_level"]


@pytest.mark.parametrize(("is_low", "quality"), [(True, "good"), (False, "bad")])
def test_no_pump_runs_dry_in_automatic_or_in_manual(plc, is_low, quality):
    plc["south.manual"] = [True, False]
    plc.press("south.request.fill")
    plc["south.start[0]"] = True
    plc["south.start[0]"] = False
    assert plc["south.run"] == [True, True]
    plc.write({"south.well_low": is_low}, quality={"south.well_low": quality})
    assert plc["south.run"] == [False, False]
    assert listed(plc) == ["south.dry_well"]
    plc["south.well_low"] = False
    assert plc["south.run"] == [False, True]


@pytest.mark.parametrize(("evening", "hours"), [("2026-03-28T22:00", 7), ("2026-10-24T22:00", 9)])
def test_the_night_tariff_follows_summer_time(plc, evening, hours):
    for name in STATIONS:
        plc.attach(None, member=name)
    plc.set_time(evening)
    plc.run_for(f"{hours * 3600 - 1}s")
    assert plc["north.night"]
    plc.step()
    assert not plc["north.night"]
