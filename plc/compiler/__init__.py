"""A checked model to memory layout, IR and native code."""
