"""Turns a vendor's list of Modbus registers into a project. `importer.py` names the stages in their order."""
