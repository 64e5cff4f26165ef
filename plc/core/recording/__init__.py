"""Recordings: all that entered a run, which is enough to repeat it bit for bit."""
