"""The syntax tree that text and drawings share, and the parser of Structured Text."""
