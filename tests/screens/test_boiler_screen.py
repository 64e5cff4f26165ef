from playwright.sync_api import expect

from plc.testing.process import ServingProcess


def test_an_operator_lights_the_burner_and_sees_it_trip(page, run_plc):
    with ServingProcess(["plant", "boiler", "--listen", "127.0.0.1:0"]) as plant:
        page.goto(run_plc("boiler", f"--device=drum={plant.addresses['modbus']}", servers="web").web)
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_text("Lit", exact=True)).to_have_class("lamp on")
        page.get_by_label("A", exact=True).check()
        expect(page.locator("[data-show=level_a]")).to_have_text("bad")
        page.get_by_label("C", exact=True).check()
        expect(page.get_by_text("Burner tripped")).to_have_class("lamp alarm on")
        expect(page.get_by_role("button", name="Start")).to_be_disabled()
    expect(page.get_by_text("No signal from the drum")).to_be_visible()
