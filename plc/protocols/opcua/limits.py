"""Every cap on what clients can make the server hold or do. docs/opcua.md lists them."""

from typing import Final

_MB: Final = 1 << 20

CONNECTIONS: Final = 256
SECONDS_WITHOUT_SESSION: Final = 30
CHUNK_BYTES: Final = 65_535
REQUEST_BYTES: Final = 8 * _MB
REQUEST_BYTES_WITHOUT_SESSION: Final = 65_535
RESPONSE_BYTES: Final = 16 * _MB
HISTORY_PAGE_BYTES: Final = REQUEST_BYTES - _MB // 2  # asyncua takes the limit on requests for that on answers too
DEFAULT_TOKEN_MS: Final = 3_600_000
SHORTEST_TOKEN_MS: Final = 1000
TOKENS: Final = 4  # of one channel, whose client renews again and again before it uses one
OPEN_REQUESTS: Final = 256  # for each connection; with more, the server stops reading from it
OPERATIONS: Final = 20_000  # in one request
REFERENCES: Final = 10_000  # of one browsed node, before the client gets a continuation point
STEPS: Final = 1_000_000  # in one call of step()

SESSIONS: Final = 128
DETACHED_SESSIONS: Final = 32  # whose connection has ended, and which wait for their client to come back
SESSION_SECONDS: Final = (5, 3600)  # the shortest and the longest timeout
FAILED_SIGN_INS: Final = 5  # on one connection

SUBSCRIPTIONS: Final = 1000
SUBSCRIPTIONS_A_SESSION: Final = 100
PUBLISH_REQUESTS: Final = 100  # waiting in one session
PUBLISHING_MS: Final = (10.0, 600_000.0)  # the shortest and the longest interval
SAMPLING_MS: Final = (100.0, 86_400_000.0)  # an item that asks for less than the shortest gets every change
KEEP_ALIVE_MS: Final = 60_000
LIFETIME_MS: Final = 600_000
MONITORED_ITEMS: Final = 200_000
QUEUE_SIZE: Final = 10_000
DEFAULT_QUEUE_SIZE: Final = 100  # of an item that reports every change; that of a sampled one is 1
QUEUED_BYTES: Final = 128 * _MB  # shared out among the subscriptions
QUEUED_BYTES_A_SUBSCRIPTION: Final = 16 * _MB
NOTIFICATION_BYTES: Final = _MB // 4  # in one message
UNACKNOWLEDGED_MESSAGES: Final = 2 * PUBLISH_REQUESTS

EVENT_ITEMS: Final = 1000  # monitored items that take events
EVENT_QUEUE_SIZE: Final = 100_000  # also the default
SHORT_EVENT_QUEUE: Final = 100  # a longer one is a library's default, which a flood of alarms would overflow
QUEUED_EVENTS: Final = 1_000_000  # shared out among those items
UNSENT_REFRESH_EVENTS: Final = 1000  # with more, an item takes no further refresh
EVENT_HISTORIES: Final = 100  # nodes in one request, each of which may take a pass through the journal
SELECT_CLAUSES: Final = 1000
WHERE_ELEMENTS: Final = 256
WHERE_OPERANDS: Final = 2000  # in all the elements
LITERAL_CHARACTERS: Final = 4096
LIKE_CHARACTERS: Final = 256

WAITING_IMAGE_BYTES: Final = 32 * _MB
LAG_SECONDS: Final = 2.0  # further behind the scan than this, subscriptions skip to the present
POLL_MS: Final = 50.0  # for the counters and the clock, while someone subscribes to one
HISTORY_BYTES: Final = 32 * _MB
MANY_TAGS: Final = 1000  # with more, the work for each frame is done in `many_tags.py`
KEPT_VALUE_BYTES: Final = _MB  # written to a model's variable that is no tag
KEPT_BYTES: Final = 16 * _MB
KEPT_READ_BYTES: Final = 64 * _MB  # for the Reads that clients repeat, in all the servers of the process
KEPT_READ_SECONDS: Final = 120  # one that is not repeated for that long may be dropped
REJECTED_CERTIFICATES: Final = 100
