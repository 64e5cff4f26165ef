"""What the web server's tests share."""

import http.client
import json
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from plc.client.http_client import WebClient, WebError

CONVEYOR = Path(__file__).with_name("conveyor.yaml")
AT_REST = {"guard_closed": False, "speed": 0, "gear": 1, "delay": 20, "recipe": [0, 0, 0], "odometer": 0, "reading": 0}


def fetch(controller, method, path, body=None, **headers):
    """One plain request, with no token unless it is given."""
    with closing(http.client.HTTPConnection("127.0.0.1", urlsplit(controller.web).port, timeout=60)) as connection:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request(method, path, data, headers)
        response = connection.getresponse()
        text = response.read().decode()
    is_json = "json" in response.headers.get("Content-Type", "")
    return SimpleNamespace(
        status=response.status, headers=response.headers, text=text, json=json.loads(text) if is_json else None
    )


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def refusal(action, *arguments, **options):
    with pytest.raises(WebError) as raised:
        action(*arguments, **options)
    return raised.value


def at_rest(controller):
    """A client of a shared conveyor, which it first puts back as it started."""
    client = WebClient(controller.web, controller.token, timeout=60)
    client.mode("reset")
    client.mode("run")
    client.pause(False)
    client.release()
    client.write(AT_REST)
    return client


def edited_conveyor(folder, old, new):
    text = CONVEYOR.read_text(encoding="utf-8")
    assert old in text
    path = folder / CONVEYOR.name
    path.write_text(text.replace(old, new), encoding="utf-8")
    return path


KETTLE = Path(__file__).with_name("kettle.yaml")
FURNACE = Path(__file__).with_name("furnace.yaml")


def calm(controller):
    """A client of a shared furnace, in which it first ends every alarm."""
    client = WebClient(controller.web, controller.token, timeout=60)
    client.mode("reset")
    client.mode("run")
    client.pause(False)
    client.write({"level": 0, "tripped": False, "door_open": False, "fan_failed": False, "idle": False})
    for verb in ("unshelve", "acknowledge"):
        body = {"names": ["trip", "fan", "drum", "door"]}
        assert fetch(controller, "POST", f"/api/alarms/{verb}", body, **bearer(controller.token)).status == 200
    return client


def flood_project(folder, count):
    """Its input `burst` raises all the alarms in one scan."""
    alarms = "".join(f"  a{at}: {{when: burst, priority: {at % 1000 + 1}}}\n" for at in range(count))
    (path := folder / "flood.yaml").write_text(f"format: 1\ninputs:\n  burst: BOOL\n  knob: INT\nalarms:\n{alarms}")
    return path


# While `window.isCut` is set, a page's WebSockets lead nowhere.
_CUTTABLE = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(window.isCut ? url + "/nowhere" : url);
    sockets.push(this);
  }
};
"""


def open_cuttable(page, url):
    page.add_init_script(_CUTTABLE)
    page.goto(url)


@contextmanager
def cut(page):
    page.evaluate("isCut = true, sockets.at(-1).close()")
    yield
    page.evaluate("isCut = false")


def confirm(page, action):
    """Answers the question that the page asks, and gives its words."""
    question = page.get_by_role("alertdialog")
    words = question.inner_text()
    question.get_by_role("button", name=action).click()
    return words


def with_screen(folder, project, body, script):
    """A copy of the project with a page of its own."""
    (folder / "screen").mkdir()
    head = '<!doctype html><meta name="viewport" content="width=device-width"><script type="module" src="own.js">'
    (folder / "screen/index.html").write_text(f"{head}</script>{body}")
    (folder / "screen/own.js").write_text(script)
    (path := folder / project.name).write_text(
        project.read_text(encoding="utf-8") + "screen: screen\n", encoding="utf-8"
    )
    return path
