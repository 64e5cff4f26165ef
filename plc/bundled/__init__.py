"""The Python helpers of the bundled projects: `plc.bundled.NAME` is the folder `projects/NAME`.

It is to a script what `bundled:NAME/` is to a project file, in a checkout and in an installed package alike.
`read_text` reads a file in any encoding that a project's files may have.
"""

from plc.model.sources import bundled, read_text

__all__ = ["read_text"]
__path__ = [str(bundled("projects"))]
