"""Turns a NodeSet2 file into a project that serves its model."""
