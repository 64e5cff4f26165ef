format: 1
include: ["bundled:cards/hand.yaml", "bundled:cards/table.yaml"]

macros:
  CounterNumber:
    doc: >-
      A number from two fast-changing ones: divide them, drop the whole part and four decimals, and scale the rest.
    inputs:
      range: {type: UINT, doc: The number is below this}
    blocks:
      ramp: {type: INTEGRATOR, in: 7919.377, initial: 100003, with: {type: LREAL}}
      uptime: {type: UPTIME}
      millis: {type: TO_LREAL, in: uptime}
      saw: {type: MOD, in: [millis, 9973]}
      divisor: {type: ADD, in: [saw, 1009]}
      ratio: {type: DIV, in: [ramp, divisor]}
      shifted: {type: MUL, in: [ratio, 10000]}
      whole: {type: FLOOR, in: shifted}
      rest: {type: SUB, in: [shifted, whole]}
      scale: {type: TO_LREAL, in: range}
      scaled: {type: MUL, in: [rest, scale]}
      number: {type: TRUNC, in: scaled, with: {type: UINT}}
    outputs:
      number: number

  CardGenerator:
    doc: A card on request, and whose it is.
    inputs:
      for_player: BOOL
      for_dealer: BOOL
      stack: {type: UINT, size: 44}
      rewind: {type: BOOL, doc: The next card is the first of a round}
    blocks:
      wanted: {type: OR, in: [for_player, for_dealer]}
      stacked: {type: StackReader, stack: stack, enabled: allow_stacking, wanted: wanted, rewind: rewind}
      shoe: {type: MUL, in: [decks, 52]}
      last: {type: SUB, in: [shoe, 1]}
      random: {type: RANDOM, draw: stacked.by_chance, max: last}
      counter: {type: CounterNumber, range: shoe}
      number: {type: SEL, g: counter_generator, in0: random, in1: counter}
      pick: {type: ShoeCard, decks: decks, number: number, stacked: stacked.card}
    outputs:
      card: pick.card
      copy: pick.copy
      to_player: for_player
      to_dealer: for_dealer

  Hand:
    doc: One side's cards. A card that is on the table already is not taken, and raises "try again".
    inputs:
      add: BOOL
      card: UINT
      copy: {type: UINT, doc: "Which of the shoe's copies of the card, from 0"}
      player: {type: UINT, size: max_cards}
      dealer: {type: UINT, size: max_cards}
      reset: BOOL
      hide: {type: BOOL, default: false}
    blocks:
      on_table: {type: ARRAY_COUNT, in: [player, dealer], value: card}
      gone: {type: LT, in: [copy, on_table]}
      take: {type: AND, in: [add, not gone]}
      try_again: {type: AND, in: [add, gone, not reset]}
      row: {type: Row, card: card, add: take, reset: reset, with: {slots: max_cards}}
      table: {type: Conceal, cards: row.cards, hide: hide, with: {slots: max_cards}}
    outputs:
      cards: row.cards
      shown: table.shown
      full: row.full
      try_again: try_again

  CardPoints:
    doc: One card's points. An ace is 11 until the hand goes over 21, and then stays at 1.
    inputs:
      card: UINT
      over: {type: BOOL, doc: The hand is over 21}
      taken: {type: BOOL, doc: An earlier ace is still at 11 and drops first}
    blocks:
      face: {type: Face, card: card}
      was_high: {type: AND, in: [face.ace, not prev dropped.q1]}
      drop: {type: AND, in: [was_high, over, not taken]}
      dropped: {type: RS, s: drop, r1: not face.ace}
      claimed: {type: OR, in: [taken, was_high]}
      high: {type: AND, in: [face.ace, not dropped]}
      points: {type: SEL, g: high, in0: face.value, in1: 11}
    outputs:
      points: points
      high: {from: high, doc: It is an ace at 11}
      claimed: {from: claimed, doc: This ace or an earlier one was at 11}

  Scoring:
    doc: A hand's points. One ace drops in each scan that follows a total over 21, so bust is delayed.
    inputs:
      cards: {type: UINT, size: max_cards}
      hide: {type: BOOL, default: false}
    blocks:
      card: {type: CardPoints, each: cards, card: cards, over: prev over, taken: left card.claimed}
      points: {type: ARRAY_SUM, in: card.points}
      over: {type: GT, in: [points, 21]}
      delay: {type: TON, in: over, pt: 50ms}
      soft: {type: ARRAY_OR, in: card.high, doc: "With a slow cycle, an ace may outlast the delay"}
      bust: {type: AND, in: [delay.q, not soft]}
      settled: {type: OR, in: [not over, bust]}
      up_card: {type: UpCard, card: cards.0}
      shown: {type: SEL, g: hide, in0: points, in1: up_card}
    outputs:
      points: points
      shown: {from: shown, doc: The points of the face-up cards}
      bust: bust
      settled: {from: settled, doc: No ace is still to drop}

  Bank:
    doc: Both sides' chips. A win moves the stake from the loser to the winner.
    inputs:
      pay: {type: BOOL, doc: True for one scan}
      outcome: Outcome
      stake: UINT
      reset: BOOL
    blocks:
      won: {type: EQ, in: [outcome, Outcome#player_wins]}
      lost: {type: EQ, in: [outcome, Outcome#player_loses]}
      more: {type: ADD, in: [prev player, stake]}
      less: {type: SUB, in: [prev player, stake]}
      after: {type: CHOOSE, when: [won, lost], then: [more, less], else: prev player}
      player: {type: MEMORY, in: after, write: pay, reset: reset, initial: 1000}
      dealer: {type: SUB, in: [2000, player]}
      poorer: {type: MIN, in: [player, dealer]}
    outputs:
      player: player
      dealer: dealer
      poorer: poorer
