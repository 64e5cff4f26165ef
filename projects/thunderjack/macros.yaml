format: 1
include: ["bundled:cards/hand.yaml", "bundled:cards/table.yaml"]

macros:
  Shoe:
    doc: Four decks. A card whose copy has been dealt is not given, and the next scan draws again.
    inputs:
      wanted: BOOL
      stack: {type: UINT, size: 64}
      rewind: {type: BOOL, doc: The next card is the first of a round}
      shuffle: BOOL
    blocks:
      stacked:
        {type: StackReader, stack: stack, enabled: allow_stacking, wanted: wanted, rewind: rewind, with: {length: 64}}
      random: {type: RANDOM, draw: stacked.by_chance, max: 207, with: {type: UINT}}
      pick: {type: ShoeCard, decks: 4, number: random, stacked: stacked.card}
      gone: {type: ARRAY_READ, in: prev dealt, index: pick.card}
      there: {type: GE, in: [pick.copy, gone]}
      given: {type: AND, in: [wanted, there]}
      one_more: {type: ADD, in: [gone, 1], with: {type: UINT}}
      dealt:
        {type: ARRAY_MEMORY, index: pick.card, value: one_more, write: given, reset: shuffle, with: {size: 53}}
      used: {type: ARRAY_SUM, in: dealt}
      remaining: {type: SUB, in: [208, used]}
      low: {type: LE, in: [remaining, 83], doc: 40% of 208 is 83.2}
    outputs:
      card: pick.card
      given: given
      remaining: remaining
      low: {from: low, doc: Under 40% of the cards remain}

  Points:
    doc: A hand's points. One ace counts as 11 if that does not bust it.
    parameters:
      slots: {type: UINT, default: 6}
    inputs:
      cards: {type: UINT, size: slots}
    blocks:
      face: {type: Face, each: cards, card: cards}
      hard: {type: ARRAY_SUM, in: face.value}
      raised: {type: ADD, in: [hard, 10]}
      fits: {type: LE, in: [raised, 21]}
      has_ace: {type: ARRAY_OR, in: face.ace}
      soft: {type: AND, in: [has_ace, fits]}
      points: {type: SEL, g: soft, in0: hard, in1: raised}
      bust: {type: GT, in: [points, 21]}
      twenty_one: {type: EQ, in: [points, 21]}
    outputs:
      points: points
      bust: bust
      twenty_one: twenty_one

  Pair:
    doc: What a hand's first two cards have in common.
    inputs:
      cards: {type: UINT, size: 2}
    blocks:
      face: {type: Face, each: cards, card: cards}
      from_0: {type: SUB, each: cards, in: [cards, 1]}
      suit: {type: DIV, each: cards, in: [from_0, 13]}
      one_rank: {type: EQ, in: [face.0.rank, face.1.rank]}
      one_suit: {type: EQ, in: [suit.0, suit.1]}
    outputs:
      one_rank: one_rank
      one_suit: one_suit
      first_is_ace: face.0.ace

  Dealer:
    doc: The dealer's cards.
    inputs:
      card: UINT
      receiver: {type: UINT, doc: Whose the card is}
      reset: BOOL
    blocks:
      served: {type: EQ, in: [receiver, Place#dealer]}
      row: {type: Row, card: card, add: served, reset: reset, with: {slots: 12}}
      score: {type: Points, cards: row.cards, with: {slots: 12}}
      bare: {type: EQ, in: [row.count, 0]}
      dealt: {type: GE, in: [row.count, 2]}
      two_cards: {type: EQ, in: [row.count, 2]}
      blackjack: {type: AND, in: [two_cards, score.twenty_one]}
      short: {type: LT, in: [score.points, 17]}
    outputs:
      cards: row.cards
      points: score.points
      bust: score.bust
      blackjack: blackjack
      bare: {from: bare, doc: He has no card}
      dealt: {from: dealt, doc: "He has his hole card, which ends the deal"}
      short: {from: short, doc: He is under 17}

  Hand:
    doc: One of the player's hands. It opens with a bet, or with the card that its left neighbour splits off.
    inputs:
      place: {type: UINT, doc: This hand's number}
      turn: {type: UINT, doc: The hand that the moves are for}
      deal: BOOL
      hit: BOOL
      stand: BOOL
      double: BOOL
      split: BOOL
      surrender: BOOL
      reset: BOOL
      bet: UDINT
      card: UINT
      receiver: {type: UINT, doc: Whose the card is}
      split_card: {type: UINT, doc: "The card that the neighbour splits off in this scan, or 0"}
      split_stake: {type: UDINT, doc: The neighbour's stake}
    blocks:
      my_turn: {type: EQ, in: [turn, place]}
      hits: {type: AND, in: [my_turn, hit]}
      stands: {type: AND, in: [my_turn, stand]}
      doubles: {type: AND, in: [my_turn, double]}
      splits: {type: AND, in: [my_turn, split]}
      surrenders: {type: AND, in: [my_turn, surrender]}
      split_off: {type: NE, in: [split_card, 0]}

      twice: {type: MUL, in: [prev stake, 2]}
      stake:
        {type: CHOOSE, when: [reset, deal, split_off, doubles], then: [0, bet, split_stake, twice], else: prev stake}
      open: {type: NE, in: [stake, 0]}

      served: {type: EQ, in: [receiver, place]}
      gains: {type: OR, in: [served, split_off]}
      gained: {type: SEL, g: split_off, in0: card, in1: split_card}
      row: {type: Row, card: gained, add: gains, take_back: splits, reset: reset, with: {slots: 6}}
      given_away: {type: SEL, g: splits, in0: 0, in1: prev row.cards.1}
      score: {type: Points, cards: row.cards}
      pair: {type: Pair, cards: [row.cards.0, row.cards.1]}

      # Cards that are due to it.
      no_card: {type: EQ, in: [row.count, 0]}
      bare: {type: AND, in: [open, no_card]}
      one_card: {type: EQ, in: [row.count, 1]}
      asks: {type: OR, in: [hits, doubles]}
      answered: {type: OR, in: [served, reset]}
      owed: {type: RS, s: asks, r1: answered}
      hungry: {type: OR, in: [bare, one_card, owed]}

      # What has been decided.
      parted: {type: OR, in: [splits, split_off]}
      from_split: {type: RS, s: parted, r1: reset}
      split_ace: {type: AND, in: [from_split, pair.first_is_ace]}
      ends_turn: {type: OR, in: [stands, doubles, split_ace]}
      stood: {type: RS, s: ends_turn, r1: reset}
      surrendered: {type: RS, s: surrenders, r1: reset}

      two_cards: {type: EQ, in: [row.count, 2]}
      as_dealt: {type: AND, in: [two_cards, not from_split]}
      splittable: {type: AND, in: [as_dealt, pair.one_rank]}
      blackjack: {type: AND, in: [as_dealt, score.twenty_one]}
      thunderjack: {type: AND, in: [blackjack, pair.one_suit]}
    outputs:
      cards: row.cards
      points: score.points
      stake: stake
      open: open
      given_away: {from: given_away, doc: "The card that it splits off in this scan, or 0"}
      bare: {from: bare, doc: Its first card is due}
      hungry: {from: hungry, doc: A card is due}
      stood: stood
      surrendered: surrendered
      two_cards: two_cards
      as_dealt: {from: as_dealt, doc: The seat has made no move that changed it}
      splittable: splittable
      blackjack: blackjack
      thunderjack: thunderjack
      bust: score.bust
      six_cards: row.full

  EarlyResult:
    doc: The result of a hand that does not wait for the dealer's turn.
    inputs:
      dealt: {type: BOOL, doc: The deal is complete}
      dealer_blackjack: BOOL
      open: BOOL
      thunderjack: BOOL
      blackjack: BOOL
      surrendered: BOOL
      bust: BOOL
      six_cards: BOOL
    blocks:
      judged: {type: AND, in: [open, dealt]}
      natural: {type: SEL, g: dealer_blackjack, in0: Result#blackjack, in1: Result#tie}
      result:
        type: CHOOSE
        when: [not judged, thunderjack, blackjack, dealer_blackjack, surrendered, bust, six_cards]
        then: [Result#none, Result#thunderjack, natural, Result#loss, Result#surrender, Result#bust, Result#blitz]
        else: Result#none
      undecided: {type: EQ, in: [result, Result#none]}
      in_play: {type: AND, in: [judged, undecided]}
    outputs:
      result: result
      in_play: in_play

  Settlement:
    doc: A hand's result, and what comes back to the purse for it.
    inputs:
      early_result: Result
      in_play: BOOL
      showdown: {type: BOOL, doc: The dealer has played}
      points: UINT
      dealer_points: UINT
      dealer_bust: BOOL
      stake: UDINT
    blocks:
      compared: {type: AND, in: [in_play, showdown]}
      ahead: {type: GT, in: [points, dealer_points]}
      behind: {type: LT, in: [points, dealer_points]}
      result:
        type: CHOOSE
        when: [not compared, dealer_bust, ahead, behind]
        then: [early_result, Result#win, Result#win, Result#loss]
        else: Result#tie
      halves:
        type: MUX
        doc: How many half stakes come back
        k: result
        #  none, win, loss, tie, bust, surrender, blackjack, thunderjack, blitz
        in: [0, 4, 0, 2, 0, 1, 5, 8, 12]
        with: {type: UDINT}
      doubled: {type: MUL, in: [stake, halves]}
      payout: {type: DIV, in: [doubled, 2]}
    outputs:
      result: result
      payout: payout

  Purse:
    doc: The credits from before this round, less its stakes, plus its payouts. So nothing can be paid twice.
    inputs:
      before: UDINT
      stakes: {type: UDINT, size: 6}
      payouts: {type: UDINT, size: 6}
    blocks:
      staked: {type: ARRAY_SUM, in: stakes}
      paid: {type: ARRAY_SUM, in: payouts}
      kept: {type: SUB, in: [before, staked]}
      credits: {type: ADD, in: [kept, paid]}
    outputs:
      credits: credits
