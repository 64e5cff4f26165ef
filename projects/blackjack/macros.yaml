format: 1
include: ["bundled:cards/hand.yaml"]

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
    doc: >-
      A card on request, and whose it is. It picks one of the shoe's cards, so it also says which copy that is.
    inputs:
      for_player: BOOL
      for_dealer: BOOL
      stack: {type: UINT, size: 44}
      rewind: {type: BOOL, doc: The next card is the first of a round}
    blocks:
      wanted: {type: OR, in: [for_player, for_dealer]}
      stacked: {type: StackReader, stack: stack, enabled: allow_stacking, take: wanted, rewind: rewind}

      shoe: {type: MUL, in: [decks, 52]}
      last: {type: SUB, in: [shoe, 1]}
      draw: {type: AND, in: [wanted, not stacked.offered]}
      random: {type: RANDOM, draw: draw, max: last}
      counter: {type: CounterNumber, range: shoe}
      pick: {type: SEL, g: counter_generator, in0: random, in1: counter}
      split: {type: DIV, in: [pick, 52]}
      drawn: {type: ADD, in: [split.rem, 1]}

      card: {type: SEL, g: stacked.offered, in0: drawn, in1: stacked.card}
      last_copy: {type: SUB, in: [decks, 1]}
      copy: {type: SEL, g: stacked.offered, in0: split.out, in1: last_copy, doc: A stacked card takes any copy left}
    outputs:
      card: card
      copy: copy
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

      slots: {type: ARRAY_MEMORY, index: prev count.out, value: card, write: take, reset: reset, with: {size: max_cards}}
      one_more: {type: ADD, in: [prev count.out, 1], with: {type: UINT}}
      count: {type: MEMORY, in: one_more, write: take, reset: reset}
      full: {type: GE, in: [count, max_cards]}
      table: {type: Conceal, cards: slots, hide: hide, with: {slots: max_cards}}
    outputs:
      cards: slots
      shown: table.shown
      full: full
      try_again: try_again

  Scoring:
    doc: A hand's points. Bust is delayed, so that the aces have time to drop.
    inputs:
      cards: {type: UINT, size: max_cards}
      hide: {type: BOOL, default: false}
    blocks:
      total: {type: Total, cards: cards, with: {slots: max_cards}}
      first: {type: CardPoints, card: cards.0, over: false, taken: false}
      shown: {type: SEL, g: hide, in0: total.points, in1: first.points}

      last_points: {type: MOVE, in: prev total.points}
      steady: {type: EQ, in: [total.points, last_points]}
      stays_over: {type: AND, in: [total.over, steady]}
      bust: {type: TON, in: stays_over, pt: 50ms}
      settled: {type: OR, in: [not total.over, bust.q]}
    outputs:
      points: total.points
      shown: shown
      bust: bust.q
      settled: {from: settled, doc: No ace is still to drop}

  Bank:
    doc: Both sides' chips. A win moves the stake from the loser to the winner.
    inputs:
      stake: UINT
      player_wins: BOOL
      dealer_wins: BOOL
      reset: BOOL
    blocks:
      more: {type: ADD, in: [prev player.out, stake]}
      less: {type: SUB, in: [prev player.out, stake]}
      after: {type: SEL, g: player_wins, in0: less, in1: more}
      decided: {type: OR, in: [player_wins, dealer_wins]}
      player: {type: MEMORY, in: after, write: decided, reset: reset, initial: 1000}
      dealer: {type: SUB, in: [2000, player]}
      poorer: {type: MIN, in: [player, dealer]}
    outputs:
      player: player
      dealer: dealer
      poorer: poorer

  Tally:
    doc: Counts the scans in which a signal is true, and wraps.
    inputs: {count: BOOL, reset: BOOL}
    blocks:
      next: {type: ADD, in: [prev total.out, 1], with: {type: UINT}}
      total: {type: MEMORY, in: next, write: count, reset: reset}
    outputs: {out: total}
