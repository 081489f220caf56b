"""What the bot counts of itself, for Prometheus. No label names a player or a chat."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)

REQUESTS = Histogram(
    "nardbot_request_seconds", "Taps and commands, until they are answered", ["platform", "kind"], buckets=_SECONDS
)
FAILURES = Counter("nardbot_request_failures", "Requests that the database or a fault refused", ["cause"])
MESSAGE_WAITS = Histogram(
    "nardbot_message_wait_seconds", "How long a message waited for its chat's turn", ["platform"], buckets=_SECONDS
)
PLATFORM_ERRORS = Counter("nardbot_platform_errors", "Requests that a platform did not take", ["platform", "error"])
OUTBOX = Gauge("nardbot_outbox_messages", "Messages waiting in this process")
JOBS_ACTIVE = Gauge("nardbot_work_in_hand", "Jobs that this process has leased", ["kind"])
JOBS_DUE = Gauge("nardbot_work_due", "Jobs that are due and not done, in all processes", ["kind"])
PLATFORM_UP = Gauge("nardbot_platform_up", "Whether the platform's events are coming in", ["platform"])
WEB_BOARDS = Gauge("nardbot_web_boards", "Web boards that are open in this process")
