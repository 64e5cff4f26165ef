"""The compiler's hints say what to write. On a box, they say what to do on the board."""

from __future__ import annotations

import re

# Each is found in a hint, and replaced.
_REWORDED = [
    (r"^Add '\w+: …'\.$", "Drag a wire to each red pin, or select it and enter a constant."),
    (r"^Add it, as in 'from: .*", "Drag a wire to its pin."),
    (r"^Write '\{when: .*", "Wire a BOOL to 'when', or a number to 'of'."),
    (r"^Add one of: (high, .*)\.$", r"Select one of the pins \1, and enter a constant or wire it."),
    (r"^Write 'in: \[a, b\]'\.$", "Wire its next pin too, or enter a constant there."),
    (r"^Write 'prev .*", "Select the pin, and press Prev for the previous scan's value. Or run that block earlier."),
    (r"^Add 'with: \{(\w+): …\}'\.$", r"Fill in 'Option \1' in its settings."),
    (r"^Add 'with: \{(\w+): \[?(.+?)\]?\}'\.$", r"Fill in 'Option \1' in its settings, as with \2."),
    (r", as in 'with: \{type: (\w+)\}'", r", as with \1 in its 'Option type'"),
    (r"^Add it, as in '(\w+): (.+)'\.$", r"Fill it in under the settings, as with \2."),
]


def for_the_board(hint: str) -> str:
    for pattern, replacement in _REWORDED:
        hint = re.sub(pattern, replacement, hint)
    return hint
