"""Blackjack's rules in plain Python, sharing nothing with the project."""

NO_GAME, BETTING, DEALING, PLAYERS_TURN, DEALERS_TURN, ROUND_OVER, GAME_OVER = range(7)
WIN, LOSS, TIE = 1, 2, 3
COMMANDS = ("start", "reset", "deal", "hit", "stand", "clear")
LOW_POINTS = dict(enumerate([2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 1] * 4, start=1))


def points(cards):
    values = [LOW_POINTS[card] for card in cards]
    total = sum(values)
    return total + 10 if 1 in values and total <= 11 else total


class Referee:
    """`next_card(side, slot)` says which card came next."""

    def __init__(self, next_card, decks=1, dealer_stands_on=0, max_cards=22):
        self.next_card = next_card
        self.decks, self.dealer_stands_on, self.max_cards = decks, dealer_stands_on, max_cards
        self.bet = 0
        self.reset()

    def applies(self, command):
        if command == "deal":
            return self.phase == BETTING and 1 <= self.bet <= min(self.player_chips, self.dealer_chips)
        if command == "hit":
            return self.phase == PLAYERS_TURN and len(self.player) < self.max_cards
        return (
            command == "reset" or self.phase == {"start": NO_GAME, "stand": PLAYERS_TURN, "clear": ROUND_OVER}[command]
        )

    def play(self, command):
        if self.applies(command):
            getattr(self, command)()
        else:
            self.refused += 1

    def start(self):
        self.phase = BETTING

    def reset(self):
        self.clear()
        self.phase = NO_GAME
        self.player_chips = self.dealer_chips = 1000
        self.rounds = self.refused = 0

    def deal(self):
        self.phase, self.stake = PLAYERS_TURN, self.bet
        for side in ("player", "dealer") * 2:
            self.draw(side)

    def hit(self):
        self.draw("player")
        if points(self.player) > 21:
            self.finish(LOSS)

    def stand(self):
        player = points(self.player)
        while points(self.dealer) < (self.dealer_stands_on or player) and len(self.dealer) < self.max_cards:
            self.draw("dealer")
        dealer = points(self.dealer)
        self.finish(WIN if dealer > 21 or player > dealer else TIE if player == dealer else LOSS)

    def clear(self):
        self.phase, self.player, self.dealer, self.stake, self.outcome = BETTING, [], [], 0, 0

    def draw(self, side):
        hand = getattr(self, side)
        card = self.next_card(side, len(hand))
        assert 1 <= card <= 52, f"the {side}'s card {len(hand)} is {card}"
        assert (self.player + self.dealer).count(card) < self.decks, f"card {card} is on the table too often"
        hand.append(card)

    def finish(self, outcome):
        won = {WIN: self.stake, LOSS: -self.stake, TIE: 0}[outcome]
        self.outcome, self.rounds = outcome, self.rounds + 1
        self.player_chips += won
        self.dealer_chips -= won
        self.phase = ROUND_OVER if self.player_chips and self.dealer_chips else GAME_OVER

    def signals(self):
        """All that the controller must publish."""
        hidden = self.phase == PLAYERS_TURN
        face_up = self.dealer[:1] if hidden else self.dealer
        player_points, dealer_points = points(self.player), points(face_up)
        return {
            "phase": self.phase,
            "outcome": self.outcome,
            "player_points": player_points,
            "dealer_points": dealer_points,
            "player_chips": self.player_chips,
            "dealer_chips": self.dealer_chips,
            "stake": self.stake,
            "rounds": self.rounds % 65536,
            "refused": self.refused % 65536,
            "player_cards": self.player + [0] * (22 - len(self.player)),
            "dealer_cards": face_up + [54] * hidden + [0] * (22 - len(self.dealer)),
            "game_on": self.phase != NO_GAME,
            "can_deal": self.applies("deal"),
            "can_hit": self.applies("hit"),
            "can_stand": self.phase == PLAYERS_TURN,
            "can_clear": self.phase == ROUND_OVER,
            "player_bust": player_points > 21,
            "dealer_bust": dealer_points > 21,
            "game_won": self.dealer_chips == 0,
            "game_lost": self.player_chips == 0,
        }
