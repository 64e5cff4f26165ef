"""Changes a YAML file and keeps all the rest of its text. It knows a project's sections, and nothing of wires."""
