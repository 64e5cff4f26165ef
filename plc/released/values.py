"""`plc.values` of release 0.1.0."""

from plc.model.values import (
    MILLISECOND,
    SECOND,
    BadValue,
    format_duration,
    format_endpoint,
    format_value,
    from_public,
    parse_duration,
    parse_endpoint,
    parse_number,
    parse_value,
    split_typed,
    spreadsheet_text,
    to_public,
)

__all__ = [
    "MILLISECOND",
    "SECOND",
    "BadValue",
    "format_duration",
    "format_endpoint",
    "format_value",
    "from_public",
    "parse_duration",
    "parse_endpoint",
    "parse_number",
    "parse_value",
    "split_typed",
    "spreadsheet_text",
    "to_public",
]
