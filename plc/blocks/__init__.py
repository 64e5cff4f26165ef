"""The block library, one family a file."""
