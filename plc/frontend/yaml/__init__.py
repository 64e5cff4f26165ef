"""Project files to a checked model, with source positions."""
