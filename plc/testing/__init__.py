"""The pytest plugin. Its public face is the marker, the fixture and the options in docs/testing.md."""
