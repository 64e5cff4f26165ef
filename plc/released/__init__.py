"""Modules that users' programs imported from earlier releases, under the names that they had then.

This folder is on `plc.__path__`, so `loader.py` here is `plc.loader`. Each module only re-exports what has moved.
Nothing in the product, the bundled projects or the docs may import them.
"""
