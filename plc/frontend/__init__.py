"""From a project's files to the IR. `loader` picks the front end."""
