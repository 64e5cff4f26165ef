"""The engineering view's boxes for writing and forcing a value."""

from playwright.sync_api import expect

from tests.protocols.web.support import confirm, cut, open_cuttable


def test_a_box_follows_its_signal_and_never_keeps_or_sends_what_was_dropped(page, conveyor, client):
    open_cuttable(page, f"{conveyor.web}/engineering/#token={conveyor.token}")
    page.get_by_role("button", name="Tags").click()
    page.locator("tr[data-name=speed]").click()
    box, row = page.get_by_label("New value of speed"), page.locator(".signal[data-name=speed]")
    client.write({"speed": 12})
    expect(box).to_have_value("12")
    box.fill("55")
    box.press("Escape")
    expect(box).to_have_value("12")
    box.fill("500")
    box.press("Enter")
    expect(page.get_by_text("The value of speed must be from 0 to 100 %")).to_be_visible()
    expect(box).to_have_value("12")
    assert client.read("speed")["values"] == {"speed": 12}
    box.fill("7,5")
    row.get_by_role("button", name="Write").click()
    expect(row.locator(".reading")).to_contain_text("7.5")
    expect(box).to_have_value("7.5")

    page.route("**/api/write", lambda route: None)  # no answer comes
    box.fill("9")
    for action in ("Write", "Force"):
        row.get_by_role("button", name=action).click()
    confirm(page, "Force")
    expect(row.locator(".reading.forced")).to_contain_text("9")
    row.get_by_role("button", name="Release").click()
    expect(row.locator(".reading")).to_contain_text("7.5")
    page.locator("tr[data-name=gear]").click()
    expect(box).to_have_count(0)
    page.locator("tr[data-name=speed]").click()
    expect(box).to_have_value("7.5")

    row.get_by_role("combobox").select_option("bad")
    row.get_by_role("button", name="Force").click()
    confirm(page, "Force")
    expect(row.locator(".quality")).to_have_text("bad")
    client.write({"speed": 8})  # only the quality is forced
    expect(box).to_have_value("8")
    client.mode("stop")
    box.fill("250")  # a force knows neither the limits nor the mode
    row.get_by_role("button", name="Force").click()
    confirm(page, "Force")
    expect(row.locator(".reading")).to_contain_text("250")
    with cut(page):
        expect(box).to_be_disabled()
        expect(row.locator(".plc-value")).to_have_css("text-decoration-line", "line-through")
