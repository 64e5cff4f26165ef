"""What the checker hands on: variables, a typed tree for each body, and the symbol table."""
