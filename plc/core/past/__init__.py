"""The past of a run: any scan of it again, and searches through it, from its events and some checkpoints."""
