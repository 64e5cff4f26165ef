format: 1
name: blackjack
doc: One player against the controller, made wholly of blocks.
cycle: 10ms
retain: true
screen: screen
include: [macros.yaml]

parameters:
  decks: {type: UINT, default: 1, min: 1, max: 8, doc: Decks in the shoe}
  dealer_stands_on: {type: UINT, default: 0, max: 21, doc: "0 draws while behind; 17 is the casino rule"}
  max_cards: {type: UINT, default: 22, min: 2, max: 22, doc: Slots in a hand}
  counter_generator: {type: BOOL, default: false, doc: Take cards from two counters and not from RANDOM}
  allow_stacking: {type: BOOL, default: false, doc: Take each round's first cards from stack}

enums:
  Phase: [no_game, betting, dealing, players_turn, dealers_turn, round_over, game_over]
  Outcome: [none, player_wins, player_loses, tie]

commands:
  command: {select: [start, reset, deal, hit, stand, clear], modbus: holding 0, coils: 0, doc: The player's buttons}

inputs:
  bet: {type: UINT, min: 0, max: 2000, unit: chips, modbus: holding 1, doc: The stake for the next deal}
  stack: {type: UINT, size: 44, min: 0, max: 52, modbus: holding 100, doc: "The next cards, if stacking is allowed"}

blocks:
  # Which command applies, judged by the table as the last scan left it.
  bet_allowed: {type: LE, in: [1, bet, prev bank.poorer]}
  start: {type: AND, in: [command.start, not prev game_on]}
  deal: {type: AND, in: [command.deal, prev betting, bet_allowed]}
  hit: {type: AND, in: [command.hit, prev can_hit]}
  stand: {type: AND, in: [command.stand, prev players_turn]}
  clear: {type: AND, in: [command.clear, prev can_clear]}
  applied: {type: OR, in: [start, command.reset, deal, hit, stand, clear]}
  refused: {type: Refusals, command: command, applied: applied, reset: command.reset}

  game_on: {type: RS, s: start, r1: command.reset}
  sweep: {type: OR, in: [clear, command.reset], doc: The cards go back in the deck}
  in_round: {type: RS, s: deal, r1: sweep}
  stood: {type: RS, s: stand, r1: sweep}
  stake: {type: MEMORY, in: bet, write: deal, reset: sweep}

  # Cards. The deal is four pulses: player, dealer, player, dealer.
  retry: {type: OR, in: [prev player.try_again, prev dealer.try_again]}
  dealing: {type: PULSE_TRAIN, start: deal, count: 4, hold: retry, reset: sweep}
  odd: {type: MOD, in: [dealing.number, 2]}
  players_card: {type: EQ, in: [odd, 1]}
  dealt_to_player: {type: AND, in: [dealing.q, players_card]}
  dealt_to_dealer: {type: AND, in: [dealing.q, not players_card]}
  for_player: {type: OR, in: [dealt_to_player, hit, prev player.try_again]}
  for_dealer: {type: OR, in: [dealt_to_dealer, prev dealer_draws, prev dealer.try_again]}
  generator: {type: CardGenerator, for_player: for_player, for_dealer: for_dealer, stack: stack, rewind: sweep}

  player:
    type: Hand
    add: generator.to_player
    card: generator.card
    copy: generator.copy
    player: prev player.cards
    dealer: prev dealer.cards
    reset: sweep
  player_score: {type: Scoring, cards: player.cards}
  revealed: {type: OR, in: [stood, player_score.bust]}
  dealer:
    type: Hand
    add: generator.to_dealer
    card: generator.card
    copy: generator.copy
    player: prev player.cards
    dealer: prev dealer.cards
    reset: sweep
    hide: not revealed
  dealer_score: {type: Scoring, cards: dealer.cards, hide: not revealed}

  # Turns. Nobody moves while a card is on its way or an ace is dropping.
  cards_coming: {type: OR, in: [dealing.busy, for_player, for_dealer]}
  players_turn: {type: AND, in: [in_round, not revealed, not cards_coming, player_score.settled]}
  dealer_ready: {type: AND, in: [stood, not stand, not cards_coming, dealer_score.settled]}
  chasing: {type: EQ, in: [dealer_stands_on, 0]}
  target: {type: SEL, g: chasing, in0: dealer_stands_on, in1: player_score.points}
  short: {type: LT, in: [dealer_score.points, target]}
  dealer_draws: {type: AND, in: [dealer_ready, short, not dealer.full]}
  dealer_done: {type: AND, in: [dealer_ready, not dealer_draws]}

  # The result, paid once.
  over: {type: OR, in: [player_score.bust, dealer_done]}
  ends: {type: R_TRIG, clk: over}
  ahead: {type: GT, in: [player_score.points, dealer_score.points]}
  behind: {type: LT, in: [player_score.points, dealer_score.points]}
  verdict:
    type: CHOOSE
    when: [player_score.bust, dealer_score.bust, ahead, behind]
    then: [Outcome#player_loses, Outcome#player_wins, Outcome#player_wins, Outcome#player_loses]
    else: Outcome#tie
  outcome: {type: MEMORY, in: verdict, write: ends, reset: sweep}
  bank: {type: Bank, pay: ends, outcome: outcome, stake: stake, reset: command.reset}
  rounds: {type: ACCUMULATOR, add: ends, reset: command.reset, with: {type: UINT}}
  game_won: {type: EQ, in: [bank.dealer, 0]}
  game_lost: {type: EQ, in: [bank.player, 0]}
  game_over: {type: OR, in: [game_won, game_lost]}

  # What the player may do next.
  betting: {type: AND, in: [game_on, not in_round]}
  bet_fits: {type: LE, in: [1, bet, bank.poorer]}
  can_deal: {type: AND, in: [betting, bet_fits]}
  can_hit: {type: AND, in: [players_turn, not player.full]}
  can_clear: {type: AND, in: [over, not game_over]}
  phase:
    type: CHOOSE
    when: [game_over, over, stood, players_turn, in_round, game_on]
    then: [Phase#game_over, Phase#round_over, Phase#dealers_turn, Phase#players_turn, Phase#dealing, Phase#betting]
    else: Phase#no_game

outputs:
  phase: {from: phase, type: Phase, modbus: input 0, doc: Where the game stands}
  outcome: {from: outcome, type: Outcome, modbus: input 1, doc: How the round ended}
  player_points: {from: player_score.shown, modbus: input 2, doc: The player's points}
  dealer_points: {from: dealer_score.shown, modbus: input 3, doc: The points of the dealer's face-up cards}
  player_chips: {from: bank.player, default: 1000, unit: chips, modbus: input 4, doc: The player's chips}
  dealer_chips: {from: bank.dealer, default: 1000, unit: chips, modbus: input 5, doc: The dealer's chips}
  stake: {from: stake, unit: chips, modbus: input 6, doc: The bet of this round}
  rounds: {from: rounds, modbus: input 7, doc: Finished rounds}
  refused: {from: refused, modbus: input 8, doc: Commands that did not apply}
  player_cards: {from: player.shown, size: 22, modbus: input 10, doc: "1 to 52, or 0 for an empty slot"}
  dealer_cards: {from: dealer.shown, size: 22, modbus: input 40, doc: "1 to 52, 0 for an empty slot, 54 for face down"}

  game_on: {from: game_on, modbus: discrete 0, doc: A game has been started}
  can_deal: {from: can_deal, modbus: discrete 1, safe: false, doc: Deal applies}
  can_hit: {from: can_hit, modbus: discrete 2, safe: false, doc: Hit applies}
  can_stand: {from: players_turn, modbus: discrete 3, safe: false, doc: Stand applies}
  can_clear: {from: can_clear, modbus: discrete 4, safe: false, doc: Clear applies}
  player_bust: {from: player_score.bust, modbus: discrete 5, doc: The player is over 21}
  dealer_bust: {from: dealer_score.bust, modbus: discrete 6, doc: The dealer is over 21}
  game_won: {from: game_won, modbus: discrete 7, doc: The dealer has no chips}
  game_lost: {from: game_lost, modbus: discrete 8, doc: The player has no chips}

checks:
  chips_add_up:
    always: TO_DINT(player_chips) + TO_DINT(dealer_chips) = 2000
    doc: No chip is made or lost, so neither side ever has more than 2000
  hole_card_hidden:
    always: phase <> Phase#players_turn OR dealer_cards[1] = 54
    doc: While the player decides, the dealer's second card is published face down
  no_draw_after_bust: {never: dealer_draws AND player_score.bust}
  player_can_win: {reachable: outcome = Outcome#player_wins}
