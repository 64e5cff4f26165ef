(* Piles of cards. A card is 1 to 52, and 0 is no card. *)

VAR_GLOBAL CONSTANT
    CAPACITY : UINT := 4096;
END_VAR

TYPE
    Pile : STRUCT
        size : UINT;
        cards : ARRAY[1..CAPACITY] OF UINT;  // the bottom card first
    END_STRUCT;
    Batch : ARRAY[0..119] OF UINT;  // the top card first, up to the first 0
    View : ARRAY[0..99] OF UINT;  // the top card first
END_TYPE

(* Takes the top card, or 0 from an empty pile. *)
FUNCTION Pop : UINT
    VAR_IN_OUT source : Pile; END_VAR

    IF source.size > 0 THEN
        Pop := source.cards[source.size];
        source.size := source.size - 1;
    END_IF;
END_FUNCTION

(* Moves the top cards as one block, or all that there are. FALSE, and nothing moves, if they do not fit. *)
FUNCTION MoveBlock : BOOL
    VAR_INPUT count : UINT; END_VAR
    VAR_IN_OUT source, target : Pile; END_VAR
    VAR moved, i : UINT; END_VAR

    moved := MIN(count, source.size);
    MoveBlock := target.size + moved <= CAPACITY;
    IF MoveBlock THEN
        source.size := source.size - moved;
        FOR i := 1 TO moved DO
            target.cards[target.size + i] := source.cards[source.size + i];
        END_FOR;
        target.size := target.size + moved;
    END_IF;
END_FUNCTION

(* Puts a batch under the pile. FALSE, and nothing is added, if it does not fit. *)
FUNCTION PutUnder : BOOL
    VAR_INPUT cards : Batch; END_VAR
    VAR_IN_OUT target : Pile; END_VAR
    VAR count : UINT; i : DINT; END_VAR

    FOR i := 0 TO 119 DO
        IF cards[i] = 0 THEN EXIT; END_IF;
        count := count + 1;
    END_FOR;
    PutUnder := target.size + count <= CAPACITY;
    IF PutUnder THEN
        FOR i := target.size TO 1 BY -1 DO
            target.cards[i + count] := target.cards[i];
        END_FOR;
        FOR i := 1 TO count DO
            target.cards[i] := cards[count - i];
        END_FOR;
        target.size := target.size + count;
    END_IF;
END_FUNCTION

FUNCTION TopOf : View
    VAR_IN_OUT source : Pile; END_VAR
    VAR depth : UINT; END_VAR

    FOR depth := 1 TO MIN(source.size, 100) DO
        TopOf[depth - 1] := source.cards[source.size + 1 - depth];
    END_FOR;
END_FUNCTION
