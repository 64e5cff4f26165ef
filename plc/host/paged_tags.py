"""The images of a machine whose pages are tracked."""

from __future__ import annotations

from plc.core.page_tracker import PageTracker
from plc.model.page_selection import Selection
from plc.model.paged import PagedBytes, Span
from plc.model.program import Header, Interface
from plc.model.program.members import SystemInterface, members_of


def tag_spans(interface: Interface) -> list[Span]:
    """The image, less the headers, which change in every scan, and less what the members of a system hide."""
    members = members_of(interface)
    own = (Header.SIZE, members[0].base if members else interface.image_size)
    return [own, *((each.base + Header.SIZE, each.base + each.interface.image_size) for each in members)]


class PagedTags:
    def __init__(self, interface: Interface, tracker: PageTracker) -> None:
        self._interface, self._tracker, self._tags = interface, tracker, Selection(tag_spans(interface))
        self.image = PagedBytes(interface.image_size)

    def follow(self) -> bool:
        """Brings `image` up to date, and says whether a tag has changed."""
        interface, before = self._interface, self.image
        self.image = self._tracker.copy().part(0, interface.image_size)
        if isinstance(interface, SystemInterface) and not interface.all_live(self.image):
            self.image = self.image.patched(interface.stand_ins(self.image), like=before)
        return self._tags.differs(before, self.image)
