format: 1
include: ["bundled:cards/hand.yaml", "bundled:cards/table.yaml"]

macros:
  Draw:
    doc: A card of one kind. A stacked card that this kind does not have is skipped, and the next scan draws again.
    inputs:
      kind: Kind
      stack: {type: UINT, size: 44}
      rewind: {type: BOOL, doc: The next card is the first of a round}
    blocks:
      wanted: {type: NE, in: [kind, Kind#none]}
      narrow: {type: EQ, in: [kind, Kind#narrow]}
      lowest: {type: SEL, g: narrow, in0: 1, in1: 3, with: {type: UINT}}
      highest: {type: SEL, g: narrow, in0: 11, in1: 7, with: {type: UINT}}
      stacked: {type: StackReader, stack: stack, enabled: allow_stacking, wanted: wanted, rewind: rewind}
      face: {type: Face, card: stacked.card}
      random: {type: RANDOM, draw: stacked.by_chance, min: lowest, max: highest}
      value: {type: SEL, g: stacked.offered, in0: random, in1: face.rank}
      fits: {type: LE, in: [lowest, value, highest]}
      given: {type: AND, in: [wanted, fits]}
      try_again: {type: AND, in: [wanted, not fits, not rewind]}
    outputs:
      value: value
      given: given
      try_again: try_again

  Side:
    doc: One side's cards and its total, which begins with the pot.
    inputs:
      pot: UINT
      value: UINT
      kind: Kind
      add: BOOL
      reset: BOOL
    blocks:
      values: {type: Row, card: value, add: add, reset: reset, with: {slots: 21}}
      kinds: {type: Row, card: kind, add: add, reset: reset, with: {slots: 21}}
      total: {type: ARRAY_SUM, in: [pot, values.cards]}
      has_drawn: {type: NE, in: [values.count, 0]}
      bust: {type: GT, in: [total, 21]}
    outputs:
      values: values.cards
      kinds: kinds.cards
      total: total
      has_drawn: has_drawn
      bust: bust

  Prospect:
    doc: >-
      What one total is worth to the dealer, and his better card from there. A loss is worth 0, a tie 1 and a win 2.
    inputs:
      below_21: {type: UINT, doc: How far the total is below 21}
      player: {type: UINT, doc: The player's total}
      above: {type: LREAL, size: 11, doc: The worth of the next eleven totals}
    blocks:
      narrow_sum: {type: ADD, in: [above.2, above.3, above.4, above.5, above.6], doc: A card of 3 to 7}
      narrow: {type: DIV, in: [narrow_sum, 5]}
      wide_sum: {type: ARRAY_SUM, in: above}
      wide: {type: DIV, in: [wide_sum, 11]}
      lead: {type: SUB, in: [wide, narrow]}
      takes_wide: {type: GT, in: [lead, 1.0e-9], doc: "Rounding is far below this, and any real lead far above"}
      playing_on: {type: MAX, in: [narrow, wide]}

      total: {type: SUB, in: [21, below_21]}
      ahead: {type: GT, in: [total, player]}
      level: {type: EQ, in: [total, player]}
      worth: {type: CHOOSE, when: [ahead, level], then: [2, 1], else: playing_on}
      from_here: {type: ARRAY_SLICE, in: [worth, above], with: {size: 11}}
    outputs:
      takes_wide: takes_wide
      from_here: {from: from_here, doc: The worth of this total and the next ten}

  Strategy:
    doc: The kind of card with the better expected result for the dealer, worked backwards from 21 in every scan.
    inputs:
      dealer: UINT
      player: UINT
    blocks:
      # Left of the first copy are the totals over 21, which are all worth 0.
      prospect: {type: Prospect, each: 21, below_21: index, player: player, above: left prospect.from_here}
      total: {type: LIMIT, mn: 1, in: dealer, mx: 21}
      below_21: {type: SUB, in: [21, total]}
      takes_wide: {type: ARRAY_READ, in: prospect.takes_wide, index: below_21}
      kind: {type: SEL, g: takes_wide, in0: Kind#narrow, in1: Kind#wide}
    outputs:
      kind: kind
