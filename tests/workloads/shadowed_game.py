"""Plays blackjack on a running controller and on a copy in this process, to see that no command is lost or repeated.

The same seed and the same commands give the same cards whenever they are sent, so the two must show the same table.
"""

from __future__ import annotations

import random

from plc import Controller

_SHOWN = ("phase", "player_chips", "dealer_chips", "stake", "rounds", "refused", "player_cards", "dealer_cards")
_MOVING = (2, 4)
_BET = 7


def table(controller: Controller) -> dict[str, object]:
    controller.run_until(lambda: controller["phase"] not in _MOVING)
    shown = {name: controller[name] for name in _SHOWN}
    assert shown["player_chips"] + shown["dealer_chips"] == 2000, shown
    return shown


class ShadowedGame:
    def __init__(self, seed: int) -> None:
        self._shadow = Controller.load("blackjack", seed)
        self._shadow["bet"] = _BET
        self._choices = random.Random(seed)
        self._unanswered: str | None = None
        self.commands = 0

    def join(self, controller: Controller) -> None:
        """A command that got no answer may have been taken or not; all the others must have been, once."""
        if not self.commands:
            controller["bet"] = _BET
        shown = table(controller)
        if self._unanswered and shown != table(self._shadow):
            self._shadow.press(self._unanswered)
        self._unanswered = None
        assert shown == table(self._shadow), (shown, table(self._shadow))

    def play_one(self, controller: Controller) -> None:
        """Some commands do not apply, and so show in `refused`."""
        moves = {0: ["start"], 1: ["deal"], 3: ["hit", "stand"], 5: ["clear"], 6: ["reset"]}[self._shadow["phase"]]
        self._unanswered = "command." + self._choices.choice([*moves, *moves, "start"])
        controller.press(self._unanswered)
        self._shadow.press(self._unanswered)
        self._unanswered = None
        self.commands += 1
        self.join(controller)
