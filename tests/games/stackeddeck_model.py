"""The StackedDeck machine on lists of card names, top card first, sharing nothing with the project."""

from collections import Counter

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
STRAIGHTS = [set([*RANKS, "A"][low : low + 5]) for low in range(10)]
CAPACITY = 4096


class PileOverflowError(Exception):
    pass


def classify(hand):
    """The hand's type, and for each card whether it belongs to it."""
    ranks = [card[1:] for card in hand]
    counts = Counter(ranks)
    shape = sorted((count for count in counts.values() if count > 1), reverse=True)
    if len(hand) == 5:
        for name, fits in [
            ("five of a kind", shape == [5]),
            ("flush", len({card[0] for card in hand}) == 1),
            ("full house", shape == [3, 2]),
            ("straight", set(ranks) in STRAIGHTS),
        ]:
            if fits:
                return name, [True] * 5
    if shape:
        name = {(4,): "four of a kind", (2, 2): "two pair", (3,): "three of a kind", (2,): "pair"}[tuple(shape)]
        return name, [counts[rank] > 1 for rank in ranks]
    highest = max(ranks, key=[*RANKS[1:], "A"].index)
    return "high card", [rank == highest for rank in ranks]


def on_top(cards, pile):
    if len(cards) + len(pile) > CAPACITY:
        raise PileOverflowError
    return cards + pile


class Machine:
    def __init__(self, deck):
        self.deck, self.discard = list(deck), []
        self.hand, self.hand_type, self.executed = [], None, []
        self.halted = self.overflow = False

    def step(self):
        if not self.deck:
            self.halted = True
            return
        self.hand, self.deck = self.deck[:5], self.deck[5:]
        try:
            self._play()
        except PileOverflowError:
            self.halted = self.overflow = True

    def _play(self):
        self.hand_type, belongs = classify(self.hand)
        self.executed = [0] * len(self.hand)
        ran = None  # the card to the left, if it executed
        for place, card in enumerate(self.hand):
            times = int(belongs[place])
            if card[1:] != "A":
                times = {"DA": 0, "CA": times + 1}.get(ran, times)
            for _ in range(times):
                self.executed[place] += 1
                self._execute(card, right=self.hand[(place + 1) % len(self.hand)])
            ran = card if times else None
        if not any(card == "SK" and times for card, times in zip(self.hand, self.executed, strict=True)):
            self.discard = on_top(self.hand, self.discard)

    def _execute(self, card, right):
        value = RANKS.index(right[1:]) + 1
        if card == "CK":
            self.deck = on_top(self.discard[:value], self.deck)
        if card in ("CK", "HK"):
            self.discard = self.discard[value:]
        if card == "DK":
            self.discard = []
