"""`run_until`, which looks at its condition again only when the answer may have changed."""
