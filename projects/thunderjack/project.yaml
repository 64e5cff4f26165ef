format: 1
name: thunderjack
doc: A casino table with three seats, four decks, doubling, splitting and surrender.
cycle: 10ms
retain: true
screen: screen
include: [macros.yaml]

parameters:
  allow_stacking: {type: BOOL, default: false, doc: Take each round's first cards from stack}

enums:
  Phase: {betting: 1, dealing: 2, players_turn: 3, dealers_turn: 4, round_over: 5, game_over: 6}
  Result: [none, win, loss, tie, bust, surrender, blackjack, thunderjack, blitz]
  Place: {nobody: 0, dealer: 7}  # 1 to 6 are the hands: each seat's own, then its split hand

commands:
  command:
    select: [deal, hit, stand, double, split, surrender, clear, reset]
    modbus: holding 0
    coils: 0
    doc: The player's buttons

inputs:
  bets: {type: UINT, size: 3, max: 10000, unit: credits, modbus: holding 1, doc: "Each seat's bet, or 0 if it is empty"}
  stack: {type: UINT, size: 64, max: 52, modbus: holding 100, doc: "The next cards, if stacking is allowed"}

blocks:
  # Which command applies, judged by the table as the last scan left it.
  clear: {type: AND, in: [command.clear, prev can_clear]}
  brought:
    doc: The purse as it was before this round
    type: MEMORY
    in: prev purse
    write: clear
    reset: command.reset
    initial: 500
  wagered: {type: ARRAY_SUM, in: bets}
  bets_fit: {type: LE, in: [1, wagered, brought]}
  deal: {type: AND, in: [command.deal, not prev in_round, bets_fit]}
  hit: {type: AND, in: [command.hit, prev players_turn]}
  stand: {type: AND, in: [command.stand, prev players_turn]}
  double: {type: AND, in: [command.double, prev can_double]}
  split: {type: AND, in: [command.split, prev can_split]}
  surrender: {type: AND, in: [command.surrender, prev can_surrender]}
  applied: {type: OR, in: [deal, hit, stand, double, split, surrender, clear, command.reset]}
  refused: {type: Refusals, command: command, applied: applied, reset: command.reset}
  sweep: {type: OR, in: [clear, command.reset], doc: The table is cleared}
  in_round: {type: RS, s: deal, r1: sweep}

  # The next card goes to the first who lacks one: first cards before second ones, the seats before the dealer.
  places: {type: MOVE, each: 6, in: [1, 2, 3, 4, 5, 6], with: {type: UINT}}
  next_served:
    type: CHOOSE
    when: [prev hand.bare, prev dealer_bare, prev hand.hungry, prev dealer_hungry]
    then: [places, Place#dealer, places, Place#dealer]
    else: Place#nobody
  wanted: {type: NE, in: [next_served, Place#nobody]}
  reshuffle: {type: AND, in: [clear, prev shoe.low]}
  shuffle: {type: OR, in: [reshuffle, command.reset]}
  shoe: {type: Shoe, wanted: wanted, stack: stack, rewind: sweep, shuffle: shuffle}
  shuffles: {type: ACCUMULATOR, add: reshuffle, reset: command.reset, with: {type: UINT}}
  receiver: {type: SEL, g: shoe.given, in0: Place#nobody, in1: next_served}

  dealer: {type: Dealer, card: shoe.card, receiver: receiver, reset: sweep}
  hand:
    type: Hand
    each: places
    place: places
    turn: prev turn
    deal: deal
    hit: hit
    stand: stand
    double: double
    split: split
    surrender: surrender
    reset: sweep
    bet: [bets.0, 0, bets.1, 0, bets.2, 0]
    card: shoe.card
    receiver: receiver
    split_card: left hand.given_away
    split_stake: left hand.stake
  early:
    type: EarlyResult
    each: places
    dealt: dealer.dealt
    dealer_blackjack: dealer.blackjack
    open: hand.open
    thunderjack: hand.thunderjack
    blackjack: hand.blackjack
    surrendered: hand.surrendered
    bust: hand.bust
    six_cards: hand.six_cards

  # Turns. Nobody moves while a card is on its way.
  to_move: {type: AND, each: places, in: [early.in_play, not hand.stood]}
  turn: {type: CHOOSE, when: to_move, then: places, else: Place#nobody}
  seats_done: {type: EQ, in: [turn, Place#nobody]}
  undealt: {type: AND, in: [in_round, not dealer.dealt]}
  cards_coming: {type: OR, in: [hand.hungry, undealt]}
  players_turn: {type: AND, in: [not cards_coming, not seats_done]}
  revealed: {type: AND, in: [in_round, not cards_coming, seats_done]}
  contested: {type: ARRAY_OR, in: early.in_play}
  dealer_draws: {type: AND, in: [revealed, contested, dealer.short]}
  dealer_bare: {type: AND, in: [in_round, dealer.bare]}
  dealer_hungry: {type: OR, in: [undealt, dealer_draws]}
  over: {type: AND, in: [revealed, not dealer_draws]}

  table: {type: Conceal, cards: dealer.cards, hide: not revealed, with: {slots: 12}}
  up_card: {type: UpCard, card: dealer.cards.0}
  dealer_points: {type: SEL, g: revealed, in0: up_card, in1: dealer.points}

  # Results and credits.
  settled:
    type: Settlement
    each: places
    early_result: early.result
    in_play: early.in_play
    showdown: over
    points: hand.points
    dealer_points: dealer.points
    dealer_bust: dealer.bust
    stake: hand.stake
  purse: {type: Purse, before: brought, stakes: hand.stake, payouts: settled.payout}
  ends: {type: R_TRIG, clk: over}
  rounds: {type: ACCUMULATOR, add: ends, reset: command.reset, with: {type: UINT}}
  broke: {type: EQ, in: [purse, 0]}
  game_over: {type: AND, in: [over, broke]}

  # What the player may do next, with the hand whose turn it is.
  can_deal: {type: AND, in: [not in_round, bets_fit]}
  stake: {type: CHOOSE, when: to_move, then: hand.stake}
  two_cards: {type: CHOOSE, when: to_move, then: hand.two_cards}
  splittable: {type: CHOOSE, when: to_move, then: hand.splittable}
  as_dealt: {type: CHOOSE, when: to_move, then: hand.as_dealt}
  covered: {type: LE, in: [stake, purse], doc: The purse covers a second bet}
  can_double: {type: AND, in: [players_turn, two_cards, covered]}
  can_split: {type: AND, in: [players_turn, splittable, covered]}
  can_surrender: {type: AND, in: [players_turn, as_dealt]}
  can_clear: {type: AND, in: [over, not game_over]}
  phase:
    type: CHOOSE
    when: [game_over, over, revealed, players_turn, in_round]
    then: [Phase#game_over, Phase#round_over, Phase#dealers_turn, Phase#players_turn, Phase#dealing]
    else: Phase#betting

outputs:
  phase: {from: phase, default: 1, type: Phase, modbus: input 0, doc: Where the game stands}
  turn: {from: turn, modbus: input 1, doc: "The hand that the next move is for, 1 to 6, or 0"}
  purse: {from: purse, default: 500, unit: credits, modbus: input 2, doc: The player's credits}
  dealer_points: {from: dealer_points, modbus: input 4, doc: The points of the dealer's face-up cards}
  shoe: {from: shoe.remaining, default: 208, modbus: input 5, doc: Cards left in the shoe}
  shuffles: {from: shuffles, modbus: input 6, doc: Reshuffles between rounds}
  rounds: {from: rounds, modbus: input 7, doc: Finished rounds}
  refused: {from: refused, modbus: input 8, doc: Commands that did not apply}
  points: {from: hand.points, modbus: input 10, doc: Each hand's points}
  results: {from: settled.result, type: Result, modbus: input 20, doc: How each hand ended}
  stakes: {from: hand.stake, unit: credits, modbus: input 30, doc: "What each hand staked, or 0 for no hand"}
  payouts: {from: settled.payout, unit: credits, modbus: input 50, doc: "What came back for each hand, stake included"}
  dealer_cards: {from: table.shown, modbus: input 70, doc: "1 to 52, 0 for an empty slot, 54 for face down"}
  cards: {from: hand.cards, modbus: input 82, doc: Six slots for each hand}

  can_deal: {from: can_deal, modbus: discrete 0, safe: false, doc: Deal applies}
  can_hit: {from: players_turn, modbus: discrete 1, safe: false, doc: Hit applies}
  can_stand: {from: players_turn, modbus: discrete 2, safe: false, doc: Stand applies}
  can_double: {from: can_double, modbus: discrete 3, safe: false, doc: Double applies}
  can_split: {from: can_split, modbus: discrete 4, safe: false, doc: Split applies}
  can_surrender: {from: can_surrender, modbus: discrete 5, safe: false, doc: Surrender applies}
  can_clear: {from: can_clear, modbus: discrete 6, safe: false, doc: Clear applies}
  dealer_bust: {from: dealer.bust, modbus: discrete 7, doc: The dealer is over 21}
