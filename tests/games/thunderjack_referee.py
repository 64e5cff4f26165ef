"""Thunderjack's rules in plain Python, sharing nothing with the project."""

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction

BETTING, PLAYING, ROUND_OVER, GAME_OVER = 1, 3, 5, 6
MOVES = ("deal", "hit", "stand", "double", "split", "surrender", "clear", "reset")
CAN = {f"can_{move}": move for move in MOVES if move != "reset"}
DEALER = "dealer"


class Result(IntEnum):
    NONE = 0
    WIN = 1
    LOSS = 2
    TIE = 3
    BUST = 4
    SURRENDER = 5
    BLACKJACK = 6
    THUNDERJACK = 7
    BLITZ = 8


ODDS = {
    Result.WIN: 1,
    Result.LOSS: -1,
    Result.TIE: 0,
    Result.BUST: -1,
    Result.SURRENDER: Fraction(-1, 2),
    Result.BLACKJACK: Fraction(3, 2),
    Result.THUNDERJACK: 3,
    Result.BLITZ: 5,
}
RANK = dict(enumerate("23456789TJQKA" * 4, start=1))
SUIT = dict(enumerate("D" * 13 + "S" * 13 + "H" * 13 + "C" * 13, start=1))
LOW_POINTS = {card: 1 if rank == "A" else int(rank) if rank.isdigit() else 10 for card, rank in RANK.items()}


def points(cards):
    values = [LOW_POINTS[card] for card in cards]
    total = sum(values)
    return total + 10 if 1 in values and total <= 11 else total


@dataclass
class Hand:
    stake: int = 0
    cards: list = field(default_factory=list)
    result: Result = Result.NONE
    payout: int = 0
    from_split: bool = False
    stood: bool = False

    @property
    def in_play(self):
        return self.stake > 0 and not self.result


class Referee:
    """`next_card(owner, slot)` says which card came next; the owner is a hand's index or DEALER."""

    def __init__(self, next_card):
        self.next_card = next_card
        self.bets = [0, 0, 0]
        self.reset()

    def reset(self):
        self.purse = 500
        self.rounds = self.refused = self.shuffles = 0
        self.shoe = Counter(dict.fromkeys(RANK, 4))
        self.clear()

    def legal_moves(self):
        if self.phase == BETTING:
            return ["deal"] if 0 < sum(self.bets) <= self.purse else []
        if self.phase != PLAYING:
            return ["clear"] if self.phase == ROUND_OVER else []
        hand, moves = self.hands[self.turn], ["hit", "stand"]
        if len(hand.cards) == 2:
            if hand.stake <= self.purse:
                moves.append("double")
                if not hand.from_split and RANK[hand.cards[0]] == RANK[hand.cards[1]]:
                    moves.append("split")
            if not hand.from_split:
                moves.append("surrender")
        return moves

    def play(self, move):
        if move != "reset" and move not in self.legal_moves():
            self.refused += 1
            return
        getattr(self, move)()
        if self.phase == PLAYING:
            self.pass_the_turn()

    def deal(self):
        self.phase = PLAYING
        self.purse -= sum(self.bets)
        seated = [2 * seat for seat, bet in enumerate(self.bets) if bet]
        for owner in [*seated, DEALER] * 2:
            self.draw(owner)
        dealer_has_blackjack = points(self.dealer) == 21
        for index in seated:
            hand = self.hands[index]
            hand.stake = self.bets[index // 2]
            if points(hand.cards) < 21:
                if dealer_has_blackjack:
                    self.settle(hand, Result.LOSS)
            elif SUIT[hand.cards[0]] == SUIT[hand.cards[1]]:
                self.settle(hand, Result.THUNDERJACK)
            else:
                self.settle(hand, Result.TIE if dealer_has_blackjack else Result.BLACKJACK)

    def hit(self):
        hand = self.hands[self.turn]
        self.draw(self.turn)
        if points(hand.cards) > 21:
            self.settle(hand, Result.BUST)
        elif len(hand.cards) == 6:
            self.settle(hand, Result.BLITZ)

    def stand(self):
        self.hands[self.turn].stood = True

    def double(self):
        self.purse -= self.hands[self.turn].stake
        self.hands[self.turn].stake *= 2
        self.hit()
        self.stand()

    def split(self):
        first, second = self.hands[self.turn : self.turn + 2]
        self.purse -= first.stake
        second.stake, second.cards = first.stake, [first.cards.pop()]
        first.from_split = second.from_split = True
        first.stood = second.stood = RANK[first.cards[0]] == "A"
        self.draw(self.turn)
        self.draw(self.turn + 1)

    def surrender(self):
        self.settle(self.hands[self.turn], Result.SURRENDER)

    def clear(self):
        self.phase, self.turn = BETTING, None
        self.hands, self.dealer = [Hand() for _ in range(6)], []
        if self.shoe.total() < 0.4 * 208:
            self.shoe = Counter(dict.fromkeys(RANK, 4))
            self.shuffles += 1

    def draw(self, owner):
        cards = self.dealer if owner == DEALER else self.hands[owner].cards
        card = self.next_card(owner, len(cards))
        assert self.shoe[card] > 0, f"card {len(cards)} of hand {owner} is {card}, which the shoe does not hold"
        self.shoe[card] -= 1
        cards.append(card)

    def settle(self, hand, result):
        hand.result, hand.payout = result, int(hand.stake * (1 + ODDS[result]))
        self.purse += hand.payout

    def pass_the_turn(self):
        self.turn = next((index for index, hand in enumerate(self.hands) if hand.in_play and not hand.stood), None)
        if self.turn is not None:
            return
        waiting = [hand for hand in self.hands if hand.in_play]
        while waiting and points(self.dealer) < 17:
            self.draw(DEALER)
        for hand in waiting:
            lead = 1 if points(self.dealer) > 21 else points(hand.cards) - points(self.dealer)
            self.settle(hand, Result.WIN if lead > 0 else Result.LOSS if lead < 0 else Result.TIE)
        self.rounds += 1
        self.phase = ROUND_OVER if self.purse else GAME_OVER

    def signals(self):
        """All that the controller must publish."""
        hidden, legal = self.phase == PLAYING, self.legal_moves()
        face_up = self.dealer[:1] if hidden else self.dealer
        dealer_points, cards = points(face_up), [0] * 36
        for index, hand in enumerate(self.hands):
            cards[6 * index : 6 * index + len(hand.cards)] = hand.cards
        return {
            "phase": self.phase,
            "turn": 0 if self.turn is None else self.turn + 1,
            "purse": self.purse,
            "shoe": self.shoe.total(),
            "shuffles": self.shuffles,
            "rounds": self.rounds,
            "refused": self.refused,
            "cards": cards,
            "points": [points(hand.cards) if hand.cards else 0 for hand in self.hands],
            "stakes": [hand.stake for hand in self.hands],
            "results": [hand.result for hand in self.hands],
            "payouts": [hand.payout for hand in self.hands],
            "dealer_cards": face_up + [54] * hidden + [0] * (12 - len(self.dealer)),
            "dealer_points": dealer_points,
            "dealer_bust": dealer_points > 21,
            **{name: move in legal for name, move in CAN.items()},
        }
