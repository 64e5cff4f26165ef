"""A draft as the editor's page holds it, with no server."""

import json
from dataclasses import replace

from plc.editing.draft import DraftSources
from plc.editing.folder import ProjectFolder
from plc.editing.survey import Survey, surveyed
from plc.model.sources import Sources
from plc.protocols.web.editing import sketch_answers


def draft_of(project):
    found = Sources.locate(project)
    home = ProjectFolder(found.entry, found.folder)
    return DraftSources.of(replace(home, survey=surveyed(home.on_disk(), {}, None, Survey())), {})


class Page:
    def __init__(self, project, macro="", member=""):
        self.sources, self.macro, self.member, self.places = draft_of(project), macro, member, None
        self.draw()

    def answer(self, places):
        return json.loads(json.dumps(sketch_answers.sketch_json(self.sources, self.macro, places, {}, self.member)))

    def draw(self, **hints):
        self.sketch = self.answer({**(self.places or {}), **hints} or None)
        self.places = self.sketch["places"]
        self.boxes = {box["key"]: box for box in self.sketch.get("boxes", ())}
        return self.sketch

    @property
    def text(self):
        return self.sources.text(self.sources.entry)

    def write(self, text, **hints):
        self.sources = self.sources.with_texts({self.sources.entry: text})
        return self.draw(**hints)

    def change(self, old, new, **hints):
        assert old in self.text
        return self.write(self.text.replace(old, new), **hints)

    def pin(self, key, name):
        return next(pin for pin in self.boxes[key]["inputs"] if pin["name"] == name)

    def corners(self):
        return {key: tuple(box["place"][:2]) for key, box in self.boxes.items()}

    def problems(self):
        return {(each["code"], each["box"], each["pin"]) for each in self.sketch["problems"]}

    def fits(self, key, side, name, item=None):
        return sketch_answers.fits_json(self.sources, self.macro, key, (side, name, item), {}, self.member)
