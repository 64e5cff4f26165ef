"""From the IR to something that runs."""
