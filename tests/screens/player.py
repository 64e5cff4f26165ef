"""Someone at a card table in the browser. They find things by role and name, as a screen reader does."""

import json
from urllib.request import Request, urlopen

from playwright.sync_api import expect
from plc.bundled.cards import stack_of

PHONE = {"width": 360, "height": 640}
PHONE_ON_ITS_SIDE = {"width": 740, "height": 360}
OUT_OF_SIGHT = """(things) => things.filter((thing) => {
    const { left, top, right, bottom } = thing.getBoundingClientRect();
    const moves = document.querySelector(".controls").getBoundingClientRect();
    const floor = thing.matches(".card") ? moves.top : innerHeight;
    return left < 0 || top < 0 || right > innerWidth || bottom > floor;
}).map((thing) => thing.ariaLabel ?? thing.textContent)"""


def call(controller, path, body=None):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {controller.token}"}
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(controller.web + path, data, headers), timeout=30) as response:
        return json.load(response)


def write(controller, values):
    call(controller, "/api/write", {"values": values})


def read(controller, tag):
    return call(controller, "/api/values")["values"][tag]


class Player:
    def __init__(self, page, controller, motion=False):
        """Without `motion`, cards are laid at once, as for someone who has asked for less of it."""
        self.page, self.controller = page, controller
        page.emulate_media(reduced_motion="no-preference" if motion else "reduce")
        page.goto(controller.web)
        expect(page.locator("body.stale")).to_have_count(0)

    def stack(self, text):
        write(self.controller, {"stack": stack_of(text, size=len(read(self.controller, "stack")))})

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def sees_moves(self, *commands):
        """These moves are enabled, and no other."""
        moves = self.page.locator(".moves [data-press]:enabled")
        for command in commands:
            expect(moves.and_(self.page.locator(f"[data-press={command}]"))).to_have_count(1)
        expect(moves).to_have_count(len(commands))

    def sees_cards(self, region, *names):
        cards = self.page.get_by_role("region", name=region, exact=True).get_by_role("img")
        expect(cards).to_have_count(len(names))
        for place, name in enumerate(names):
            expect(cards.nth(place)).to_have_accessible_name(name)

    def sees_values(self, **values):
        for tag, value in values.items():
            expect(self.page.locator(f"[data-value={tag}]")).to_have_text(str(value))

    def sees_plaque(self, title, detail=""):
        expect(self.page.locator(".plaque").get_by_role("heading")).to_have_text(title)
        expect(self.page.locator(".plaque p")).to_contain_text(detail)

    def hears(self, words):
        expect(self.page.locator(".speech[role=status]")).to_contain_text(words)

    def sees_everything(self):
        """Every button and card of a hand is on a phone's screen, either way up, and no card is under the moves."""
        for size in (PHONE_ON_ITS_SIDE, PHONE):
            self.page.set_viewport_size(size)
            assert self.page.locator("button:visible, .hand .card, .executing .card").evaluate_all(OUT_OF_SIGHT) == []
