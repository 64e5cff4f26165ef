"""The scan: its memory, its write queue, its clock and the images it publishes."""
