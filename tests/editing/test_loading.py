"""Drafts in a running controller: Load, conflicts and the copy of a bundled project, by HTTP and in a browser."""

import base64
import hashlib
import json
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from plc.model.sources import bundled
from plc.protocols.access import Account, Role, hash_password, write_accounts
from tests.protocols.web.support import bearer, cut, fetch, open_cuttable
from tests.support import plc_command, wait_until

PUMP = """\
name: pump
parameters:
  offset: {type: INT, default: 0}
inputs:
  level: {type: INT, modbus: holding 0}
blocks:
  sum: {type: ADD, in: [level, offset, 1]}
outputs:
  sum: {from: sum.out, modbus: input 0}
"""
TOKEN = "--token=a-fixed-token"


def adding(number, text=PUMP):
    return text.replace("offset, 1]", f"offset, {number}]")


def sha(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Editor:
    """Asks what the page asks."""

    def __init__(self, run, folder):
        self.run, self.folder, self.file = run, folder, folder / "project.yaml"
        self.client = WebClient(run.web, "a-fixed-token", timeout=60)
        self.url = f"{run.web}/engineering/#token=a-fixed-token"

    def ask(self, route, body=None):
        return fetch(self.run, "POST" if body else "GET", f"/api/engineering/{route}", body, **bearer("a-fixed-token"))

    def draft(self, texts):
        listed = self.ask("edit/files").json
        bases = {file["name"]: file["hash"] for file in listed["files"]}
        files = {name: {"text": text, "base": bases.get(name)} for name, text in texts.items()}
        return {"draft": {"project": listed["project"], "files": files}}

    def previewed(self, text, **more):
        """The body of the request that confirms it."""
        draft = self.draft({"project.yaml": text} | more)
        return draft | {"ticket": self.ask("edit/preview", draft).json["ticket"]}

    def sum(self):
        self.client.write({"level": 0})
        return self.client.read("sum")["values"]["sum"]

    def loads(self):
        return self.run.log().count(" loaded pump ")

    def save(self, text):
        (spare := self.folder / ".spare").write_text(text)
        spare.replace(self.file)


@pytest.fixture(scope="module")
def shared(module_plc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pump")
    (folder / "project.yaml").write_text(PUMP)
    write_accounts(folder / "users.json", {"anna": Account("anna", Role.ENGINEER, hash_password("a password"))})
    files = (f"--audit={folder}/audit.log", f"--record={folder}/run.jsonl", f"--users={folder}/users.json")
    return Editor(module_plc(folder, "--edit", "--reload", "--set=offset=100", TOKEN, *files, servers="web"), folder)


@pytest.fixture
def pump(shared):
    """It runs PUMP, as that is on disk."""
    shared.client.release()
    if shared.file.read_bytes() != PUMP.encode() or not shared.ask("edit/files").json["is_running"]:
        shared.save(PUMP)
        wait_until(lambda: shared.ask("edit/load", shared.previewed(PUMP) | {"move_addresses": True}).status == 200)
    return shared


def test_load_saves_and_loads_once_and_is_audited_and_replays(pump):
    before, loads = sha(pump.file), pump.loads()
    text = adding(2) + "include: [lib/more.yaml]\n"
    body = pump.previewed(text, **{"lib/more.yaml": "enums: {Side: [a, b]}\n"})
    preview = pump.ask("edit/preview", {"draft": body["draft"]}).json
    assert [(each["name"], each["kind"]) for each in preview["diffs"]] == [
        ("project.yaml", "changed"),
        ("lib/more.yaml", "new"),
    ]
    assert "offset=100" in preview["notes"][0]
    assert (sha(pump.file), pump.sum()) == (before, 101)

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: pump.ask("edit/load", body).json, range(2))
    assert first == second
    assert (pump.file.read_text(), first["saved"]["project.yaml"], pump.sum()) == (text, sha(pump.file), 102)

    # The watcher has seen the editor's save by the time that it loads a later one, here of the new file.
    (pump.folder / "lib/more.yaml").write_text("enums: {Side: [a, b, c]}\n")
    wait_until(lambda: "changed files: lib/more.yaml" in pump.run.log())
    assert pump.loads() == loads + 2

    pump.client.record_checksum()
    entries = [json.loads(line) for line in (pump.folder / "audit.log").read_text().splitlines()]
    action = f"save project.yaml: sha256 {before} to {sha(pump.file)}"
    assert [entry["client"].split()[0] for entry in entries if entry["action"] == action] == ["web"]
    assert action in pump.run.log()
    assert plc_command("replay", pump.folder / "run.jsonl").returncode == 0


def test_of_two_saves_that_race_one_wins(pump):
    bodies = [pump.previewed(adding(number)) for number in (3, 4)]
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda body: pump.ask("edit/load", body), bodies))
    assert sorted(answer.status for answer in answers) == [200, 409]
    won = 3 if answers[0].status == 200 else 4
    assert (pump.file.read_text(), pump.sum()) == (adding(won), 100 + won)


def test_a_refused_load_changes_neither_the_files_nor_the_program(pump):
    def refusal(body):
        answer = pump.ask("edit/load", body)
        assert (pump.file.read_text(), pump.sum()) == (PUMP, 101)
        return answer.json["error"]

    shown = pump.previewed(adding(5))
    assert "since the preview" in refusal(shown | pump.draft({"project.yaml": adding(6)}))
    assert "E3" in refusal(shown | pump.draft({"project.yaml": adding("nothing")}))
    assert "another project" in refusal(shown | {"draft": shown["draft"] | {"project": "other"}})
    assert "cannot be changed here" in refusal(shown | pump.draft({"plant.py": ""}))
    assert "'draft' must be" in refusal(shown | {"draft": {"project": "x", "files": {"a.st": 5}}})
    assert "the address of sum" in refusal(pump.previewed(PUMP.replace("input 0", "input 7")))
    pump.file.chmod(0o444)
    assert "read-only" in refusal(shown)
    pump.file.chmod(0o644)
    pump.client.force("level", 0)
    assert "release the forced signals first: level" in refusal(shown)


def test_load_replaces_a_program_from_elsewhere_and_says_so(pump):
    pump.save(adding(6))  # once this runs, --reload has no save left that would replace the other program
    wait_until(lambda: pump.sum() == 106)
    text = base64.b64encode(adding(50).encode()).decode()
    pump.client.load(
        {"entry": "other.yaml", "files": {"other.yaml": text}, "parameters": {"offset": "0"}, "dialect": None}
    )
    assert (pump.sum(), pump.ask("edit/files").json["is_running"]) == (50, False)
    assert "came from elsewhere" in pump.ask("edit/preview", pump.draft({})).json["notes"][0]
    assert pump.ask("edit/load", pump.previewed(adding(6))).json["saved"] == {}
    assert pump.sum() == 106


def test_only_engineers_get_at_the_files(pump):
    routes = ("edit/apply", "edit/check", "edit/merge", "edit/preview", "edit/load", "edit/copy")
    asked = [*(("POST", route) for route in routes), ("GET", "edit/files"), ("GET", "reload")]
    assert {fetch(pump.run, method, f"/api/engineering/{route}").status for method, route in asked} <= {401, 403}


def open_editor(page, editor):
    open_cuttable(page, editor.url)
    page.click("[data-view=edit]")
    expect(page.locator("#edit-bar")).to_be_visible()
    return page


def in_draft(page, code, argument=None):
    module = "(await import('/hmi/engineering/editor/draft.js')).draft"
    return page.evaluate(f"async (given) => {{ const draft = {module}; return {code} }}", argument)


def put(page, text):
    in_draft(page, "draft.setText(draft.entry, given)", text)


def drafted(page):
    expect(page.locator("#edit-bar")).to_be_visible()
    return in_draft(page, "draft.files.get(draft.entry).text")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_typing_is_undone_in_runs_also_after_a_reload_and_leads_to_its_problem(page, pump):
    open_editor(page, pump)
    page.click("#edit-as-text")
    page.click(".cm-content")
    page.evaluate("performance.now = () => 0")  # so that no key of a loaded machine counts as a pause
    page.keyboard.press("Control+End")
    page.keyboard.type("doc: ab\nspeed: 5")
    page.keyboard.press("Control+Home")
    page.click("#edit-load")
    press(page, "Show the problems")
    page.get_by_role("button", name="project.yaml:11").click()
    expect(page.locator("#text-cursor")).to_have_text("Line 11, column 1")

    page.reload()
    expect(page.locator("#edit-state")).to_have_text("1 file changed, not loaded")
    page.click("#edit-undo")
    assert drafted(page) == PUMP + "doc: ab"
    page.click("#edit-discard")
    press(page, "Discard")
    expect(page.locator("#edit-state")).to_have_text("No changes")
    page.click("#edit-undo")
    assert drafted(page) == PUMP + "doc: ab"


def test_quick_edits_take_turns_and_undo_brings_their_places_back(page, pump):
    open_editor(page, pump)
    add, wrong = {"kind": "add_block", "type": "NOT"}, {"kind": "delete", "names": ["nothing"]}
    outcomes = "(await Promise.allSettled(given.map((edit) => draft.apply(edit)))).map((each) => each.status)"
    assert in_draft(page, outcomes, [add, [add, wrong], add]) == ["fulfilled", "rejected", "fulfilled"]
    assert drafted(page).count("type: NOT") == 2

    place = "(await draft.catchUp(), draft.sketch.boxes.find((box) => box.key === 'block:sum').place)"
    first = in_draft(page, place)
    in_draft(page, "draft.move('block:sum', [900, 700])")
    moved = in_draft(page, place)
    page.reload()
    expect(page.locator("#edit-undo")).to_be_enabled()
    assert in_draft(page, place) == moved != first
    in_draft(page, "draft.undo()")
    assert in_draft(page, place) == first
    in_draft(page, "Promise.all([draft.undo(), draft.undo()])")
    assert drafted(page) == PUMP


def test_load_asks_for_a_tick_and_recovers_a_lost_answer(page, pump):
    text, loads = adding(7).replace("input 0", "input 3"), pump.loads()
    open_editor(page, pump)
    with cut(page):
        put(page, text)
        expect(page.locator("#edit-load")).to_be_disabled()
    page.route("**/edit/load", lambda route: (route.fetch(), route.abort()), times=1)
    page.click("#edit-load")
    expect(page.locator("#edit-loading .added")).to_have_count(2)
    expect(page.locator("#edit-confirm")).to_be_disabled()
    page.check("#edit-move-addresses")
    page.click("#edit-confirm")
    expect(page.locator("#edit-said")).to_contain_text("Loaded after scan")
    expect(page.locator("#edit-state")).to_have_text("No changes")
    assert (pump.file.read_text(), pump.sum()) == (text, 107)
    wait_until(lambda: pump.loads() == loads + 1)


def test_two_tabs_keep_their_drafts_and_merge_what_the_other_saved(page, pump):
    other = open_editor(page.context.new_page(), pump)
    put(other, "doc: Other\n" + PUMP)
    put(open_editor(page, pump), adding(8))
    other.click("#edit-load")
    other.click("#edit-confirm")
    expect(other.locator("#edit-state")).to_have_text("No changes")
    other.close()

    page.click("#edit-load")
    press(page, "Merge")
    assert drafted(page) == "doc: Other\n" + adding(8)

    pump.save("doc: Other\n" + adding(9))
    page.evaluate("dispatchEvent(new Event('focus'))")
    press(page, "Compare and merge")
    expect(page.locator("#edit-conflict .added")).to_contain_text(["offset, 8", "offset, 9"])
    with page.expect_download() as downloaded:
        press(page, "Download my draft")
    assert downloaded.value.path().read_text() == "doc: Other\n" + adding(8)
    press(page, "Merge by hand")
    expect(page.locator(".cm-content")).to_contain_text("<<<<<<< your draft")
    assert pump.file.read_text() == "doc: Other\n" + adding(9)


def test_a_closed_tab_s_draft_is_offered_to_its_user_and_a_full_or_damaged_storage_is_told(page, pump):
    closed = open_editor(page.context.new_page(), pump)
    put(closed, adding(10))
    wait_until(lambda: closed.evaluate("Object.keys(localStorage).some((key) => key.includes('draft'))"))
    closed.evaluate("localStorage[Object.keys(localStorage).find((key) => key.includes('draft')) + 'x'] = '{\"ver'")
    closed.close()
    open_editor(page, pump)
    expect(page.locator("#edit-notices")).to_contain_text("A stored draft is damaged")
    press(page, "Restore")
    expect(page.locator("#edit-undo")).to_be_enabled()
    assert drafted(page) == adding(10)

    # Another user of this browser is shown none of it, and signing out hides that user's draft in turn.
    anna = fetch(pump.run, "POST", "/api/session", {"name": "anna", "password": "a password"}).json["token"]
    page.goto(pump.url.replace("a-fixed-token", anna))
    page.click("[data-view=edit]")
    expect(page.locator("#edit-state")).to_have_text("No changes")
    put(page, adding(13))
    page.click("#plc-sign-out")
    expect(page.locator("#locked")).to_be_visible()
    assert in_draft(page, "draft.files.size") == 0
    assert drafted(open_editor(page, pump)) == adding(10)

    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    put(page, adding(11))
    expect(page.locator("#edit-notices")).to_contain_text("will be lost if you reload or close the tab")


def test_a_failed_reload_leaves_a_notice_and_one_that_met_a_force_follows_the_release(page, pump):
    notice = page.locator("#not-reloaded")
    pump.save(adding("nothing"))
    wait_until(lambda: pump.ask("reload").json["notice"])
    page.goto(pump.url)
    expect(notice).to_contain_text("'nothing'")
    pump.save(PUMP.replace("input 0", "input 9"))
    expect(notice).to_contain_text("the address of sum goes from input 0 to input 9")
    pump.save(PUMP)
    expect(notice).to_be_hidden()

    pump.client.force("level", 0)
    pump.save(adding(12))
    expect(notice).to_contain_text("will be loaded when no signal is forced")
    assert pump.sum() == 101
    page.click("#release-all")
    wait_until(lambda: pump.sum() == 112)
    expect(notice).to_be_hidden()


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGHUP")
def test_a_draft_outlives_a_restart_and_stays_with_its_project(page, run_plc, tmp_path):
    def start(port, settings):
        (tmp_path / "run.yaml").write_text(settings)
        flags = TOKEN, f"--config={tmp_path}/run.yaml", f"--web=127.0.0.1:{port}"
        with chdir(tmp_path):
            return Editor(run_plc("mixer" if "edit" in settings else "empty", *flags, servers=""), tmp_path)

    original = (bundled("projects") / "mixer/project.yaml").read_text(encoding="utf-8")
    first = start(0, "edit: true")
    port = urlsplit(first.run.web).port
    put(open_editor(page, first), original + "# mine\n")
    first.run.stop()

    # Without --edit, another project on the same port gives no file. A SIGHUP that fails leaves its notice.
    assert plc_command("new", "empty", "--empty", cwd=tmp_path).returncode == 0
    empty = start(port, "faults: false")
    expect(page.get_by_text("plc run PROJECT --edit")).to_be_visible()
    assert in_draft(page, "draft.files.size") == 0
    assert empty.ask("edit/files").json == {"editing": False}
    assert {empty.ask(f"edit/{route}", {"draft": {}}).status for route in ("check", "preview", "load", "copy")} == {403}
    (tmp_path / "empty/project.yaml").write_text("speed: 5\n")
    empty.run.process.send_signal(signal.SIGHUP)
    expect(page.locator("#not-reloaded")).to_contain_text("'speed'")
    empty.run.stop()

    mixer = start(port, "edit: true")
    assert drafted(page) == original + "# mine\n"
    (tmp_path / "my-mixer").mkdir()
    page.click("#edit-load")
    expect(page.locator("#edit-loading")).to_contain_text("my-mixer-2")
    press(page, "Copy and go on")
    page.dblclick("#edit-confirm")
    expect(page.locator("#edit-state")).to_have_text("No changes")
    expect(page.locator("#edit-notices")).to_contain_text(f"plc run {tmp_path}/my-mixer-2 --edit")
    assert (tmp_path / "my-mixer-2/project.yaml").read_text(encoding="utf-8").endswith(original + "# mine\n")
    assert (bundled("projects") / "mixer/project.yaml").read_text(encoding="utf-8") == original
    page.click("#edit-undo")
    assert drafted(page).endswith(original)

    # The command line still names the bundled project, and SIGHUP must not bring that back.
    mixer.run.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "from SIGHUP" in mixer.run.log())
    assert mixer.ask("edit/files").json["is_running"]
    assert "my-mixer-2" in mixer.ask("edit/files").json["path"]
