"""When the library's operators, functions and blocks divide by zero, overflow or miss an array, for every language."""
