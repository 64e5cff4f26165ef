# Macros for cards in a hand. A card is 1 to 52, an empty slot 0 and a face-down card 54.
format: 1

macros:
  Face:
    doc: What a card shows. An empty slot has rank and value 0.
    inputs:
      card: UINT
    blocks:
      dealt: {type: NE, in: [card, 0]}
      above_ace: {type: MOD, in: [card, 13]}
      number: {type: ADD, in: [above_ace, 1]}
      rank: {type: SEL, g: dealt, in0: 0, in1: number}
      value: {type: MIN, in: [rank, 10]}
      ace: {type: EQ, in: [rank, 1]}
    outputs:
      rank: {from: rank, doc: 1 for an ace up to 13 for a king}
      value: {from: value, doc: 1 for an ace and 10 for a picture}
      ace: ace

  Row:
    doc: Cards side by side, filled from the left.
    parameters:
      slots: {type: UINT, default: 22}
    inputs:
      card: UINT
      add: BOOL
      take_back: {type: BOOL, default: false, doc: Removes the last card}
      reset: BOOL
    blocks:
      last: {type: SUB, in: [prev count, 1], with: {type: UINT}}
      slot: {type: SEL, g: take_back, in0: prev count, in1: last}
      content: {type: SEL, g: take_back, in0: card, in1: 0}
      changes: {type: OR, in: [add, take_back]}
      cards: {type: ARRAY_MEMORY, index: slot, value: content, write: changes, reset: reset, with: {size: slots}}
      free: {type: ARRAY_COUNT, in: cards, value: 0}
      count: {type: SUB, in: [slots, free]}
      full: {type: EQ, in: [free, 0]}
    outputs:
      cards: cards
      count: count
      full: full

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

  UpCard:
    doc: The points of the dealer's face-up card alone.
    inputs:
      card: UINT
    blocks:
      face: {type: Face, card: card}
      points: {type: SEL, g: face.ace, in0: face.value, in1: 11}
    outputs:
      points: points
