"""A program's tags in the forms that other tools read."""
