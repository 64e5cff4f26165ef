# Card macros that the games share. A card is 1 to 52, an empty slot 0 and a face-down card 54.
format: 1

macros:
  CardPoints:
    doc: One card's points. An ace is 11 until the hand goes over 21, and then stays at 1.
    inputs:
      card: UINT
      over: {type: BOOL, doc: The hand is over 21}
      taken: {type: BOOL, doc: An earlier ace is still at 11 and drops first}
    blocks:
      rank: {type: MOD, in: [card, 13], doc: "1 to 9 for the two to the ten, 10 to 12 for a picture, 0 for an ace"}
      empty: {type: EQ, in: [card, 0]}
      rank_zero: {type: EQ, in: [rank, 0]}
      ace: {type: AND, in: [rank_zero, not empty]}
      high_ace: {type: AND, in: [ace, not prev dropped.q1]}
      drop: {type: AND, in: [high_ace, over, not taken]}
      dropped: {type: RS, s: drop, r1: not ace}
      claimed: {type: OR, in: [taken, high_ace]}

      pips: {type: ADD, in: [rank, 1]}
      plain: {type: MIN, in: [pips, 10]}
      kind: {type: PRIORITY, in: [empty, dropped, ace]}
      points: {type: MUX, k: kind, in: [plain, 0, 1, 11]}
    outputs:
      points: {from: points}
      claimed: {from: claimed, doc: This ace or an earlier one was at 11}

  Total:
    doc: The points of a row of cards. One ace drops in each scan that follows a total over 21.
    parameters:
      slots: {type: UINT, default: 22}
    inputs:
      cards: {type: UINT, size: slots}
    blocks:
      card: {type: CardPoints, each: cards, card: cards, over: prev over, taken: left card.claimed}
      sum: {type: ARRAY_SUM, in: card.points}
      over: {type: GT, in: [sum, 21]}
    outputs:
      points: sum
      over: over

  Conceal:
    doc: A row of cards as the table shows it, with the second face down on request.
    parameters:
      slots: {type: UINT, default: 22}
    inputs:
      cards: {type: UINT, size: slots}
      hide: BOOL
    blocks:
      dealt: {type: NE, in: [cards.1, 0]}
      face_down: {type: AND, in: [hide, dealt]}
      shown: {type: ARRAY_WRITE, in: cards, index: 1, value: 54, write: face_down}
    outputs:
      shown: shown

  StackReader:
    doc: Offers the cards of a stacked deck, from index 0 up to the first 0.
    parameters:
      length: {type: UINT, default: 44}
    inputs:
      stack: {type: UINT, size: length}
      enabled: BOOL
      take: {type: BOOL, doc: Moves on to the next card}
      rewind: BOOL
    blocks:
      padded: {type: ARRAY_READ, in: [stack, 0], index: prev position.out}
      more: {type: NE, in: [padded, 0]}
      offered: {type: AND, in: [enabled, more]}
      taken: {type: AND, in: [offered, take]}
      next: {type: ADD, in: [prev position.out, 1], with: {type: UINT}}
      position: {type: MEMORY, in: next, write: taken, reset: rewind}
    outputs:
      card: padded
      offered: offered
