"""What a user of release 0.1.0 has on disk, byte for byte.

`samples/copies-0.1.0.tar.xz` holds these folders, which that release wrote:

- `blackjack`, `boiler`, `stackeddeck`, `thunderjack` and `twentyone`, from `plc new NAME --from NAME`;
- `conveyor`, from `plc new conveyor`;
- `replayed`, with a test from `plc replay --pytest`;
- `cards`, a copy of its `projects/cards`.

They are in an archive so that no formatter or renaming brings them up to date.
"""

import tarfile
from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")


def unpack_copies(folder):
    with tarfile.open(SAMPLES / "copies-0.1.0.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
