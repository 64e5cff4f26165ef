"""Small NodeSet files for the tests."""

from pathlib import Path

import pytest

from plc.frontend.loader import build
from plc.model.diagnostics import ProjectError
from plc.model.sources import Sources

MIXER = Path(__file__).with_name("mixer")
PLAIN = "opcua: {nodeset: model.xml}\n"


def nodeset(*nodes, uris=("urn:test",), head=""):
    listed = "".join(f"<Uri>{uri}</Uri>" for uri in uris)
    return "\n".join(["<UANodeSet>", f"<NamespaceUris>{listed}</NamespaceUris>{head}", *nodes, "</UANodeSet>"])


def variable(identifier, name, kind="Double", value="", parent="i=85", more=""):
    return (
        f'<UAVariable NodeId="ns=1;{identifier}" BrowseName="1:{name}" DataType="{kind}" {more}><References>'
        f'<Reference ReferenceType="HasComponent" IsForward="false">{parent}</Reference></References>'
        f"{value and f'<Value>{value}</Value>'}</UAVariable>"
    )


def compiled(project, **files):
    """From memory alone, as a replay does. The mixer's files are there too."""
    texts = {"project.yaml": project} | {name.replace("_", "."): text for name, text in files.items()}
    held = {path.name: path.read_bytes() for path in MIXER.glob("*.xml")}
    return build(Sources("project.yaml", None, held | {name: text.encode() for name, text in texts.items()})).program


def problem(project, **files):
    with pytest.raises(ProjectError) as caught:
        compiled(project, **files)
    [found] = caught.value.problems
    return found
