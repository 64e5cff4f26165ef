"""The Python helpers of the bundled projects: `plc.bundled.NAME` is the folder `projects/NAME`.

It is to a script what `bundled:NAME/` is to a project file, in a checkout and in an installed package alike.
"""

from plc.model.sources import bundled

__path__ = [str(bundled("projects"))]
