"""The boiler's plant model and tests."""
