format: 1
name: stackeddeck
doc: A machine whose program is a deck of cards.
cycle: 10ms
retain: true
screen: screen
include: [piles.st, hands.st, machine.st, "bundled:cards/table.yaml"]

enums:
  Phase: [nothing_loaded, paused, running, halted]
  HandType:
    [none, five_of_a_kind, flush, full_house, straight, four_of_a_kind, two_pair, three_of_a_kind, pair, high_card]

commands:
  command: {select: [load, append, step, run, pause], modbus: holding 0, coils: 0, doc: The machine's buttons}

inputs:
  stack:
    type: UINT
    size: 120
    max: 52
    default: [51, 9, 14, 29, 5, 51, 9, 14, 29, 5]  # decks/loop.deck
    modbus: holding 100
    doc: The cards to load or append, top card first, up to the first 0

blocks:
  # Which command applies, judged by the machine as the last scan left it.
  append: {type: AND, in: [command.append, not prev machine.overflow]}
  step: {type: AND, in: [command.step, prev paused]}
  run: {type: AND, in: [command.run, prev paused]}
  pause: {type: AND, in: [command.pause, prev running]}
  applied: {type: OR, in: [command.load, append, step, run, pause]}
  refused: {type: Refusals, command: command, applied: applied, reset: command.load}

  fill: {type: OR, in: [command.load, append]}
  loaded: {type: RS, s: fill}
  stop: {type: OR, in: [command.load, pause, prev machine.halted]}
  run_mode: {type: RS, s: run, r1: stop}
  play: {type: OR, in: [step, run_mode]}
  machine: {type: Machine, clear: command.load, append: fill, play: play, batch: stack}
  hands: {type: ACCUMULATOR, add: machine.played, reset: command.load, with: {type: UDINT}}

  running: {type: AND, in: [run_mode, not machine.halted]}
  paused: {type: AND, in: [loaded, not run_mode, not machine.halted]}
  phase:
    type: CHOOSE
    when: [machine.halted, running, paused]
    then: [Phase#halted, Phase#running, Phase#paused]
    else: Phase#nothing_loaded

outputs:
  phase: {from: phase, type: Phase, modbus: input 0, doc: What the machine is doing}
  hand_type: {from: machine.kind, labels: HandType, modbus: input 1, doc: The type of the last hand}
  hands: {from: hands, modbus: input 2, doc: Hands taken since the load}
  deck_size: {from: machine.deck_size, modbus: input 4, doc: Cards in the Deck}
  discard_size: {from: machine.discard_size, modbus: input 5, doc: Cards on the Discard pile}
  sleeve_size: {from: machine.sleeve_size, modbus: input 6, doc: Cards in the Sleeve}
  refused: {from: refused, modbus: input 8, doc: Commands that did not apply}
  hand: {from: machine.hand, modbus: input 10, doc: "The last hand, leftmost card first"}
  executed: {from: machine.executed, modbus: input 15, doc: How often each card of the hand executed}
  deck: {from: machine.deck_top, modbus: input 100, doc: "The Deck's top 100 cards, top first"}
  discard: {from: machine.discard_top, modbus: input 200, doc: "The Discard pile's top 100 cards, top first"}
  sleeve: {from: machine.sleeve_top, modbus: input 300, doc: "The Sleeve's top 100 cards, top first"}

  can_load: {from: true, default: true, modbus: discrete 0, safe: false, doc: Load applies}
  can_append: {from: not machine.overflow, default: true, modbus: discrete 1, safe: false, doc: Append applies}
  can_step: {from: paused, modbus: discrete 2, safe: false, doc: Step applies}
  can_run: {from: paused, modbus: discrete 3, safe: false, doc: Run applies}
  can_pause: {from: running, modbus: discrete 4, safe: false, doc: Pause applies}
  overflow: {from: machine.overflow, modbus: discrete 5, doc: "A pile would have passed 4,096 cards"}
  kept: {from: machine.kept, modbus: discrete 6, doc: SK kept the last hand off the Discard pile}
  in_type: {from: machine.belongs, modbus: discrete 10, doc: Which cards of the hand belong to its type}
