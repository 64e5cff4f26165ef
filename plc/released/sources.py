"""`plc.sources` of release 0.1.0."""

from plc.model.sources import (
    BUNDLED_PREFIX,
    MAX_FILE_BYTES,
    Sources,
    bundled,
    bundled_projects,
    decode,
    entry_file,
    read_bytes,
)

__all__ = [
    "BUNDLED_PREFIX",
    "MAX_FILE_BYTES",
    "Sources",
    "bundled",
    "bundled_projects",
    "decode",
    "entry_file",
    "read_bytes",
]
