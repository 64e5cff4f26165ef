"""From an edit in the browser to the painted picture, against a full build and drawing of the same project."""

from __future__ import annotations

import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml
from playwright.sync_api import Page, sync_playwright

from benchmarks.rows import Options, Row, figure, percentile, skipped
from plc.frontend.loader import load
from plc.model.sources import bundled
from plc.testing.process import ServingProcess
from plc.views.diagrams import Instance, draw

_GOAL_MS = 200
_PAUSE = 0.5  # seconds, which an engineer takes to reach for the next thing
_HASTY_PAUSE = 0.3  # the whole compiler starts to check the draft just then
_CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_SECTIONS = ("commands", "inputs", "blocks", "outputs")

# The clock starts at the browser's own time of the click or the key. A task that a frame's callback posts runs once
# that frame has been painted.
_STOPWATCH = """async () => {
  const { draft } = await import("/hmi/engineering/editor/draft.js");
  const model = await import("/hmi/engineering/editor/board/model.js");
  const { goToPin } = await import("/hmi/engineering/editor/board/navigation.js");
  const { fitsOf } = await import("/hmi/engineering/editor/board/fits.js");
  let began = 0;
  for (const name of ["pointerup", "keydown"]) addEventListener(name, (event) => (began = event.timeStamp), true);
  const painted = (done) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(performance.now() - began);
    port2.postMessage(0);
  });
  let waiting = null;
  draft.on("change", () => {
    if (waiting && draft.sketch !== waiting.sketch && model.board.sketch === draft.sketch) painted(waiting.done);
  });
  window.stopwatch = {
    arm() { this.time = new Promise((done) => (waiting = { sketch: draft.sketch, done })); },
    async idle() {
      while (!draft.isChecked) await new Promise((done) => setTimeout(done, 20));
    },
    goToPin: (key, id) => goToPin(model.pinAt(key, id)),
    async fits(key) {
      const start = performance.now();
      await fitsOf(model.boxAt(key).outputs[0]);
      return performance.now() - start;
    },
  };
}"""


def _blackjack(folder: Path, copies: int) -> Path:
    """With so many games in its one diagram. Only the first has Modbus addresses."""
    project = Path(shutil.copytree(bundled("projects") / "blackjack", folder / f"blackjack{copies}"))
    if copies > 1:
        tree = yaml.load((project / "project.yaml").read_text(encoding="utf-8"), yaml.BaseLoader)
        first = {section: dict(tree[section]) for section in _SECTIONS}
        names = re.compile(rf"(?<![.#\w])({'|'.join(name for each in first.values() for name in each)})\b")

        def renamed(key: str, value: object, copy: int) -> object:
            if isinstance(value, list):
                return [renamed(key, item, copy) for item in value]
            is_wire = isinstance(value, str) and key not in ("type", "select", "doc", "unit")
            return names.sub(rf"\1_{copy}", str(value)) if is_wire else value

        for copy in range(1, copies):
            for section, entries in first.items():
                for name, settings in entries.items():
                    kept = (key for key in settings if key not in ("modbus", "coils"))
                    tree[section][f"{name}_{copy}"] = {key: renamed(key, settings[key], copy) for key in kept}
        lines = (
            f"{key}:\n" + "".join(f"  {name}: {_flow(each)}\n" for name, each in value.items())
            if isinstance(value, dict)
            else f"{key}: {_flow(value)}\n"
            for key, value in tree.items()
        )
        (project / "project.yaml").write_text("".join(lines), encoding="utf-8")
    return project


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    return f'"{value}"' if set(str(value)) & set(",;:") else str(value)


def _build_and_draw(project: Path) -> float:
    began = time.perf_counter()
    draw(Instance(load(project).program))
    return (time.perf_counter() - began) * 1000


def _round(page: Page, pause: float) -> Iterator[float]:
    """It inverts a pin, adds a block, moves it, deletes it, and undoes that."""

    def timed(act: Callable[[], None]) -> float:
        if pause == _PAUSE:
            page.evaluate("stopwatch.idle()")
        time.sleep(pause)
        page.evaluate("stopwatch.arm()")
        act()
        return float(page.evaluate("stopwatch.time"))

    def press(keys: str) -> float:
        page.focus("#board-surface")
        return timed(lambda: page.keyboard.press(keys))

    page.evaluate("stopwatch.goToPin('block:deal', 'in:in3')")
    yield press("n")
    page.fill("#board-palette input", "RS")
    yield timed(page.locator("#board-palette [role=option]").first.click)
    yield from map(press, ("Control+ArrowDown", "Delete", "Control+z"))


def _rows(page: Page, project: Path, name: str, rounds: int, goal: int | None) -> Iterator[Row]:
    _build_and_draw(project)
    with ServingProcess.run(project, "--edit") as run:
        page.goto(f"{run.web}/engineering/#token={run.token}")
        page.click("[data-view=edit]")
        page.wait_for_selector("#board-surface [data-box]")
        page.evaluate(_STOPWATCH)
        times = [each for _ in range(rounds) for each in _round(page, _PAUSE)]
        hasty = [each for _ in range(rounds) for each in _round(page, _HASTY_PAUSE)]
        page.evaluate("stopwatch.idle()")
        fits = [page.evaluate(f"stopwatch.fits('block:{key}')") for key in ("odd", "over", "stake", "player", "short")]
        page.goto("about:blank")
    full = statistics.median(_build_and_draw(project) for _ in range(5))
    for what, value, most in (
        ("an edit until it is painted, median", statistics.median(times), goal),
        ("an edit until it is painted, p95", percentile(times, 95), goal),
        ("an edit while the last one is being compiled, median", statistics.median(hasty), goal),
        ("the pins that fit a wire, median", statistics.median(fits), goal and goal // 2),
    ):
        peer, met = f"a full build and drawing: {figure(full, 'ms')}", value <= most if most else None
        yield Row(
            f"{name}: {what}",
            figure(value, "ms"),
            peer,
            f"{figure(value / full)}×",
            f"≤ {most} ms" if most else "",
            met,
        )


def measure(options: Options) -> Iterator[Row]:
    if not (chromium := shutil.which("chromium")):
        yield skipped("An edit until it is painted", "it needs Debian's chromium")
        return
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_CHROMIUM_FLAGS)
        for name, copies, rounds, goal in (
            ("Blackjack", 1, 8, _GOAL_MS),
            ("Ten blackjacks in one diagram", 10, 2, None),
        ):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(120_000)
            yield from _rows(page, _blackjack(Path(folder), copies), name, 1 if options.quick else rounds, goal)
        browser.close()
