"""The processes of `plc run`: the supervisor, the scan process, and the servers' links. Start with `messages.py`."""
