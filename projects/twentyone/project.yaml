format: 1
name: twentyone
doc: Twenty-one with no deck and two kinds of card, against a dealer who knows the odds.
cycle: 10ms
retain: true
screen: screen
include: [macros.yaml]

parameters:
  allow_stacking: {type: BOOL, default: false, doc: Take each round's first cards from stack}

enums:
  Phase: {ready: 1, drawing: 2, players_turn: 3, dealers_turn: 4, round_over: 5, game_over: 6}
  Outcome: [none, player_wins, player_loses, tie]
  Kind: [none, narrow, wide]

commands:
  command: {select: [deal, narrow, wide, hold, quit, reset], modbus: holding 0, coils: 0, doc: The player's buttons}

inputs:
  stack: {type: UINT, size: 44, max: 52, modbus: holding 100, doc: "The next cards: an ace is 1 and a jack 11"}

blocks:
  # Which command applies, judged by the table as the last scan left it.
  deal: {type: AND, in: [command.deal, not prev playing, not prev game_over]}
  narrow: {type: AND, in: [command.narrow, prev players_turn]}
  wide: {type: AND, in: [command.wide, prev players_turn]}
  hold: {type: AND, in: [command.hold, prev players_turn]}
  quit: {type: AND, in: [command.quit, not prev playing, not prev game_over]}
  applied: {type: OR, in: [deal, narrow, wide, hold, quit, command.reset]}
  refused: {type: Refusals, command: command, applied: applied, reset: command.reset}

  sweep: {type: OR, in: [deal, command.reset], doc: The table is cleared}
  begun: {type: RS, s: deal, r1: command.reset}
  held: {type: RS, s: hold, r1: sweep}
  has_quit: {type: RS, s: quit, r1: command.reset}

  # Cards. The pot card has the range of a wide one.
  kind:
    type: CHOOSE
    when: [prev pot_due, narrow, wide, prev card.try_again, prev dealer_draws]
    then: [Kind#wide, Kind#narrow, Kind#wide, prev kind, prev strategy]
    else: Kind#none
  card: {type: Draw, kind: kind, stack: stack, rewind: sweep}
  to_pot: {type: AND, in: [card.given, prev pot_due]}
  to_player: {type: AND, in: [card.given, not to_pot, not held]}
  to_dealer: {type: AND, in: [card.given, held]}
  pot: {type: MEMORY, in: card.value, write: to_pot, reset: sweep}
  player: {type: Side, pot: pot, value: card.value, kind: kind, add: to_player, reset: sweep}
  dealer: {type: Side, pot: pot, value: card.value, kind: kind, add: to_dealer, reset: sweep}

  # Turns.
  no_pot: {type: EQ, in: [pot, 0]}
  pot_due: {type: AND, in: [begun, no_pot]}
  players_turn: {type: AND, in: [not no_pot, not card.try_again, not held, not player.bust]}
  strategy: {type: Strategy, dealer: dealer.total, player: player.total}
  caught_up: {type: GE, in: [dealer.total, player.total]}
  dealer_done: {type: AND, in: [dealer.has_drawn, caught_up]}
  dealer_draws: {type: AND, in: [held, not dealer_done]}
  over: {type: OR, in: [player.bust, dealer_done]}
  playing: {type: AND, in: [begun, not over]}

  # The result, paid once. The stake is out of the credits while the round is played.
  level: {type: EQ, in: [dealer.total, player.total]}
  outcome:
    type: CHOOSE
    when: [not over, dealer.bust, level]
    then: [Outcome#none, Outcome#player_wins, Outcome#tie]
    else: Outcome#player_loses
  gain: {type: CHOOSE, when: [dealer.bust, level], then: [1, 0], else: -1, with: {type: INT}}
  ends: {type: R_TRIG, clk: over}
  winnings: {type: ACCUMULATOR, in: gain, add: ends, reset: command.reset}
  rounds: {type: ACCUMULATOR, add: ends, reset: command.reset, with: {type: UINT}}
  stake: {type: TO_INT, in: playing}
  owned: {type: ADD, in: [10, winnings]}
  credits: {type: SUB, in: [owned, stake]}

  broke: {type: EQ, in: [owned, 0]}
  game_over: {type: OR, in: [broke, has_quit]}
  between_rounds: {type: AND, in: [not playing, not game_over]}
  phase:
    type: CHOOSE
    when: [game_over, over, held, players_turn, begun]
    then: [Phase#game_over, Phase#round_over, Phase#dealers_turn, Phase#players_turn, Phase#drawing]
    else: Phase#ready

outputs:
  phase: {from: phase, default: 1, type: Phase, modbus: input 0, doc: Where the game stands}
  outcome: {from: outcome, type: Outcome, modbus: input 1, doc: How the round ended}
  player_total: {from: player.total, modbus: input 2, doc: The pot and the player's cards}
  dealer_total: {from: dealer.total, modbus: input 3, doc: The pot and the dealer's cards}
  credits: {from: credits, default: 10, modbus: input 4, doc: What the player has besides the stake}
  winnings: {from: winnings, modbus: input 5, doc: Rounds won less rounds lost}
  pot: {from: pot, modbus: input 6, doc: The card that begins both totals}
  rounds: {from: rounds, modbus: input 7, doc: Finished rounds}
  refused: {from: refused, modbus: input 8, doc: Commands that did not apply}
  player_cards: {from: player.values, modbus: input 10, doc: "1 to 11, or 0 for an empty slot"}
  dealer_cards: {from: dealer.values, modbus: input 40, doc: "1 to 11, or 0 for an empty slot"}
  player_kinds: {from: player.kinds, type: Kind, modbus: input 70, doc: The kind of each of the player's cards}
  dealer_kinds: {from: dealer.kinds, type: Kind, modbus: input 100, doc: The kind of each of the dealer's cards}

  can_deal: {from: between_rounds, default: true, modbus: discrete 0, safe: false, doc: Deal applies}
  can_narrow: {from: players_turn, modbus: discrete 1, safe: false, doc: Narrow applies}
  can_wide: {from: players_turn, modbus: discrete 2, safe: false, doc: Wide applies}
  can_hold: {from: players_turn, modbus: discrete 3, safe: false, doc: Hold applies}
  can_quit: {from: between_rounds, default: true, modbus: discrete 4, safe: false, doc: Quit applies}
