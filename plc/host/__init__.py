"""The processes of `plc run`: the supervisor, the scan process, and the messages between them and the servers."""
