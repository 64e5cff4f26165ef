"""Changes a project's files from the engineering view, with no socket."""
