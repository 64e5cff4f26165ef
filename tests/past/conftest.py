import pytest

from plc.client.http_client import WebClient
from plc.core.recording.file import project_to_json
from plc.model.sources import Sources
from tests.past.runs import mixer_files
from tests.support.forked import QuickController


@pytest.fixture(scope="module")
def lived(module_plc, tmp_path_factory):
    """It is at scan 260, and has recorded all of this."""
    folder = tmp_path_factory.mktemp("mixer")
    for name, text in mixer_files().items():
        (folder / name).write_text(text)
    run = module_plc(folder, "--clock=manual", f"--record={folder / 'run.jsonl'}", servers="web")
    client = WebClient(run.web, run.token, timeout=60)
    client.step(10)
    client.write({"level": 60.5, "switch": True})
    client.step(20)
    client.force("scaled.out", 1.5)
    client.step(10)
    client.release()
    client.mode("stop")
    client.mode("run")
    client.step(110)
    edited = Sources("project.yaml", None, {name: text.encode() for name, text in mixer_files(1).items()})
    client.load(project_to_json(edited, {}, None))
    client.step(110)
    assert client.record_checksum() == 260
    run.recording, run.client = folder / "run.jsonl", client
    return run


@pytest.fixture(scope="module")
def replayed(lived):
    server = QuickController(["replay", str(lived.recording), "--web=0", "--scan=35"])
    yield server
    server.stop()
    assert "Traceback" not in server.log()
