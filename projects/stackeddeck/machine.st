(* The StackedDeck machine: three piles, and one hand for each call with `play`. *)

VAR_GLOBAL CONSTANT
    DK : UINT := 12;
    DA : UINT := 13;
    SK : UINT := 25;
    HK : UINT := 38;
    CK : UINT := 51;
    CA : UINT := 52;
END_VAR

(* How often a card executes, given the card that executed just to its left, or 0. *)
FUNCTION TimesToRun : UINT
    VAR_INPUT
        card, marker : UINT;
        belongs : BOOL;  // to the hand's type
    END_VAR

    TimesToRun := BOOL_TO_UINT(belongs);
    IF ValueOf(card) = 1 THEN RETURN; END_IF;
    CASE marker OF
        DA: TimesToRun := 0;
        CA: TimesToRun := TimesToRun + 1;
    END_CASE;
END_FUNCTION

(* A card's effect on the piles. FALSE on an overflow. *)
FUNCTION Execute : BOOL
    VAR_INPUT card, right : UINT; END_VAR
    VAR_IN_OUT deck, discard : Pile; END_VAR

    Execute := TRUE;
    CASE card OF
        DK: discard.size := 0;
        CK: Execute := MoveBlock(count := ValueOf(right), source := discard, target := deck);
        HK: discard.size := discard.size - MIN(discard.size, ValueOf(right));
    END_CASE;
END_FUNCTION

(* Puts a hand on a pile, the leftmost card on top. FALSE, and nothing is added, if it does not fit. *)
FUNCTION PutHand : BOOL
    VAR_INPUT cards : Five; size : UINT; END_VAR
    VAR_IN_OUT target : Pile; END_VAR
    VAR i : UINT; END_VAR

    PutHand := target.size + size <= CAPACITY;
    IF PutHand THEN
        FOR i := 1 TO size DO
            target.cards[target.size + i] := cards[size - i];
        END_FOR;
        target.size := target.size + size;
    END_IF;
END_FUNCTION

FUNCTION_BLOCK Machine
    VAR_INPUT
        clear : BOOL;  // empties the piles
        append : BOOL;  // puts `batch` under the Deck
        play : BOOL;  // executes one hand
        batch : Batch;
    END_VAR
    VAR_OUTPUT
        hand : Five;
        kind : HandKind;
        belongs : ARRAY[0..4] OF BOOL;
        executed : Five;  // how often each card ran
        kept : BOOL;
        played : BOOL;  // a hand was taken in this call
        halted, overflow : BOOL;
        deck_size, discard_size, sleeve_size : UINT;
        deck_top, discard_top, sleeve_top : View;
    END_VAR
    VAR
        deck, discard, sleeve : Pile;
        classify : Classifier;
    END_VAR
    VAR_TEMP
        size, place, marker, turn : UINT;
    END_VAR

    IF clear THEN
        deck.size := 0;
        discard.size := 0;
        sleeve.size := 0;
    END_IF;
    IF append THEN
        overflow := NOT PutUnder(cards := batch, target := deck);
        halted := overflow;
    END_IF;

    played := play AND NOT halted AND deck.size > 0;
    halted := halted OR (play AND NOT played);
    IF clear OR played THEN
        kind := NoHand;
        kept := FALSE;
        FOR place := 0 TO 4 DO
            hand[place] := 0;
            belongs[place] := FALSE;
            executed[place] := 0;
        END_FOR;
    END_IF;

    IF played THEN
        size := MIN(deck.size, 5);
        FOR place := 0 TO size - 1 DO
            hand[place] := Pop(source := deck);
        END_FOR;
        classify(cards := hand, size := size, kind => kind, belongs => belongs);

        // The last card's mark would fall on the first, whose turn has passed.
        FOR place := 0 TO size - 1 DO
            FOR turn := 1 TO TimesToRun(hand[place], marker, belongs[place]) DO
                IF overflow THEN EXIT; END_IF;
                executed[place] := turn;
                kept := kept OR hand[place] = SK;
                overflow := NOT Execute(hand[place], hand[(place + 1) MOD size], deck, discard);
            END_FOR;
            marker := SEL(executed[place] > 0, 0, hand[place]);
        END_FOR;

        IF NOT kept AND NOT overflow THEN
            overflow := NOT PutHand(hand, size, discard);
        END_IF;
        halted := overflow;
    END_IF;

    IF clear OR append OR played THEN
        deck_size := deck.size;
        discard_size := discard.size;
        sleeve_size := sleeve.size;
        deck_top := TopOf(deck);
        discard_top := TopOf(discard);
        sleeve_top := TopOf(sleeve);
    END_IF;
END_FUNCTION_BLOCK
