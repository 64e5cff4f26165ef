"""Every block and function, defined once for all front ends, and a record for each dialect."""
