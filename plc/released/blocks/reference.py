"""`plc.blocks.reference` of release 0.1.0."""

from plc.library.blocks.reference import reference_page

__all__ = ["reference_page"]

if __name__ == "__main__":
    print(reference_page(), end="")
