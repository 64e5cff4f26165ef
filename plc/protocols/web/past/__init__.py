"""The past of a run or of a recording, for the engineering view."""
