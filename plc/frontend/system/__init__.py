"""Builds a system: reads its file, compiles each project once, and joins the members in one program."""
