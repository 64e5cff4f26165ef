"""Lays out and draws the editor's diagram, in which a box stays where it is."""
