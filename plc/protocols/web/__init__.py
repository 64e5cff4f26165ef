"""The web server: operators' screens, the engineering view, and the HTTP and WebSocket API under both."""

import os

# On import, aiohttp reads the system's certificates for its client, which is never used here. That is a third of
# this process's start, so it is shown an empty file.
_certificates = os.environ.get("SSL_CERT_FILE")
os.environ["SSL_CERT_FILE"] = os.devnull

from plc.protocols.web.server import start  # noqa: E402

if _certificates is None:
    del os.environ["SSL_CERT_FILE"]
else:
    os.environ["SSL_CERT_FILE"] = _certificates

__all__ = ["start"]
