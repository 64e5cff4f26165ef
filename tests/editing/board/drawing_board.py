"""Works the drawing board as a user does, with the mouse's own moves and clicks."""

from playwright.sync_api import expect

_DRAFT = "import('/hmi/engineering/editor/draft.js').then(({ draft }) => draft.files.get(draft.entry).text)"
_SET_DRAFT = """async (text) => {
  const { draft } = await import('/hmi/engineering/editor/draft.js');
  draft.setText(draft.entry, text);
  draft.open('');
  await draft.tidy();
}"""
_PLACES = """Object.fromEntries([...document.querySelectorAll('#board .block .title')].map((title) => {
  const { x, y } = title.getBoundingClientRect();
  return [title.textContent.split('.').at(-1), [x, y]];
}))"""
_BOUNDS = """async (name) => {
  const { board } = await import('/hmi/engineering/editor/board/model.js');
  const index = [...board.boxes.keys()].indexOf(name);
  const node = document.querySelector(index < 0 ? `[data-pin='${name}']` : `#board [data-box='${index}'] .body`);
  return node.getBoundingClientRect().toJSON();
}"""
_SETTLED = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  while (document.getElementById('board').ariaBusy === 'true') await frame();
  await frame();
}"""


class DrawingBoard:
    """A pin is named as in `block:motor/in:r1`, and a box as in `block:motor`."""

    def __init__(self, page, controller):
        self.page = page
        self.surface, self.side = page.locator("#board-surface"), page.locator("#board-side")
        self.tip, self.voice = page.locator("#board-tip"), page.locator("#board-voice")
        self.errors = []
        page.on("pageerror", self.errors.append)
        page.goto(f"{controller.web}/engineering/#token={controller.token}")
        page.get_by_role("button", name="Edit", exact=True).click()
        expect(self.entry("TON")).to_be_attached()

    def settle(self):
        """Until every edit has been answered and drawn."""
        self.page.evaluate(_SETTLED)

    def text(self):
        self.settle()
        return self.page.evaluate(_DRAFT)

    def begin_with(self, text):
        self.page.evaluate(_SET_DRAFT, text)
        self.settle()

    def places(self):
        """Of the blocks that are in sight, on the screen."""
        self.settle()
        return self.page.evaluate(_PLACES)

    def entry(self, name):
        return self.page.locator(f"#board-palette [data-name='{name}']")

    def handle(self, pin):
        return self.page.locator(f"[data-pin='{pin}']")

    def bounds(self, name):
        """Found and measured in one go, since a redraw replaces the element."""
        self.settle()
        return self.page.evaluate(_BOUNDS, name)

    def point(self, name):
        box = self.bounds(name)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def spot(self, x, y):
        """Counted from the board's corner."""
        corner = self.surface.bounding_box()
        return corner["x"] + x, corner["y"] + y

    def click(self, name):
        self.page.mouse.click(*self.point(name))

    def press(self, label, field=None):
        """A button of the settings, in the field with that label."""
        within = self.side.get_by_role("group", name=field, exact=True) if field else self.side
        within.get_by_role("button", name=label, exact=True).click()
        self.settle()

    def field(self, name):
        return self.side.locator(f"[data-field='{name}']")

    def add(self, name, at=None):
        if at:
            self.entry(name).hover()
            self.page.mouse.down()
            self.page.mouse.move(*self.spot(*at), steps=2)
            self.page.mouse.up()
        else:
            self.entry(name).click()
        self.settle()

    def pull(self, source, target):
        """Drags a wire, and does not let go."""
        start, end = self.point(source), self.point(target)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)

    def wire(self, source, target):
        self.pull(source, target)
        self.page.mouse.up()
        self.settle()

    def keys(self, *presses):
        """With no pause for the answers. A text in a list is typed."""
        for each in presses:
            if isinstance(each, list):
                self.page.keyboard.type(*each)
            else:
                self.page.keyboard.press(each)
        self.settle()

    def load(self, moves_addresses=False):
        self.page.locator("#edit-load").click()
        if moves_addresses:
            self.page.locator("#edit-move-addresses").check()
        self.page.locator("#edit-confirm").click()
        expect(self.page.locator("#edit-state")).to_have_text("No changes")
        expect(self.page.locator("#edit-loading")).to_be_hidden()
