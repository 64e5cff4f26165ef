"""The web server: operators' screens, the engineering view, and the HTTP and WebSocket API under both."""

from plc.servers.web.server import start

__all__ = ["start"]
