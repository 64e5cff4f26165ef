# Macros for what is round the hands: the shoe, a stacked deck and the buttons.
format: 1

macros:
  StackReader:
    doc: Offers the cards of a stacked deck, from index 0 up to the first 0.
    parameters:
      length: {type: UINT, default: 44}
    inputs:
      stack: {type: UINT, size: length}
      enabled: BOOL
      wanted: {type: BOOL, doc: A card is drawn in this scan}
      rewind: {type: BOOL, doc: The next card is the first of a round}
    blocks:
      top: {type: ARRAY_READ, in: [stack, 0], index: prev position}
      card: {type: SEL, g: enabled, in0: 0, in1: top}
      offered: {type: NE, in: [card, 0]}
      taken: {type: AND, in: [wanted, offered]}
      position: {type: ACCUMULATOR, add: taken, reset: rewind, with: {type: UINT}}
      by_chance: {type: AND, in: [wanted, not offered]}
    outputs:
      card: card
      offered: offered
      by_chance: {from: by_chance, doc: The card that is wanted must be drawn at random}

  ShoeCard:
    doc: >-
      One card of a full shoe, and which copy of it that is. When n copies are out, they are the first n,
      so drawing again until the copy is still there gives the odds of a real shoe.
    inputs:
      decks: UINT
      number: {type: UINT, doc: "Its place in the shoe, from 0"}
      stacked: {type: UINT, doc: "A card to take instead, or 0"}
    blocks:
      place: {type: DIV, in: [number, 52]}
      drawn: {type: ADD, in: [place.rem, 1]}
      is_stacked: {type: NE, in: [stacked, 0]}
      last_copy: {type: SUB, in: [decks, 1]}
      card: {type: SEL, g: is_stacked, in0: drawn, in1: stacked}
      copy: {type: SEL, g: is_stacked, in0: place.out, in1: last_copy, doc: A stacked card takes any copy that is left}
    outputs:
      card: card
      copy: {from: copy, doc: From 0}

  Refusals:
    doc: Counts the commands that did not apply, and wraps.
    inputs:
      command: {type: UINT, doc: "The selector's number, or 0"}
      applied: BOOL
      reset: {type: BOOL, default: false}
    blocks:
      pressed: {type: NE, in: [command, 0]}
      refusal: {type: AND, in: [pressed, not applied]}
      count: {type: ACCUMULATOR, add: refusal, reset: reset, with: {type: UINT}}
    outputs:
      count: count
