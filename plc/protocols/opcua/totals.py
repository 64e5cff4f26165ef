"""What the server counts for its diagnostics summary."""

from __future__ import annotations

from plc.model.lazy_dataclasses import dataclass
from plc.protocols.opcua.wire import Code

_SECURITY_CODES = frozenset(
    code
    for name, code in vars(Code).items()
    if name.startswith(("BadSecur", "BadCertificate", "BadIdentity", "BadUser", "BadNonce", "BadApplicationSignature"))
)


@dataclass(slots=True)
class Totals:
    """Since the server started."""

    sessions: int = 0
    timed_out_sessions: int = 0
    aborted_sessions: int = 0  # that the server ended for any other reason
    rejected_sessions: int = 0
    sessions_rejected_for_security: int = 0
    subscriptions: int = 0
    rejected_requests: int = 0
    requests_rejected_for_security: int = 0

    def count_rejection(self, code: int, is_for_session: bool) -> None:
        is_for_security = code in _SECURITY_CODES
        self.rejected_requests += 1
        self.requests_rejected_for_security += is_for_security
        self.rejected_sessions += is_for_session
        self.sessions_rejected_for_security += is_for_session and is_for_security
