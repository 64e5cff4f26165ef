(* The type of a hand, and which of its cards belong to it. *)

TYPE
    HandKind : (
        NoHand, FiveOfAKind, Flush, FullHouse, Straight, FourOfAKind, TwoPair, ThreeOfAKind, Pair, HighCard
    );
    Five : ARRAY[0..4] OF UINT;  // the leftmost first
END_TYPE

(* 1 for an ace up to 13 for a king. *)
FUNCTION ValueOf : UINT
    VAR_INPUT card : UINT; END_VAR
    ValueOf := card MOD 13 + 1;
END_FUNCTION

(* 2 for a two up to 14 for an ace. *)
FUNCTION HeightOf : UINT
    VAR_INPUT card : UINT; END_VAR
    HeightOf := (card - 1) MOD 13 + 2;
END_FUNCTION

FUNCTION SuitOf : UINT
    VAR_INPUT card : UINT; END_VAR
    SuitOf := (card - 1) / 13;
END_FUNCTION

(* Whether five cards of different ranks are in a row, with an ace high or low. *)
FUNCTION InARow : BOOL
    VAR_INPUT cards : Five; END_VAR
    VAR
        least_value, least_height : UINT := 14;
        most_value, most_height, i : UINT;
    END_VAR

    FOR i := 0 TO 4 DO
        least_value := MIN(least_value, ValueOf(cards[i]));
        most_value := MAX(most_value, ValueOf(cards[i]));
        least_height := MIN(least_height, HeightOf(cards[i]));
        most_height := MAX(most_height, HeightOf(cards[i]));
    END_FOR;
    InARow := most_value - least_value = 4 OR most_height - least_height = 4;
END_FUNCTION

FUNCTION_BLOCK Classifier
    VAR_INPUT
        cards : Five;
        size : UINT;  // 1 to 5
    END_VAR
    VAR_OUTPUT
        kind : HandKind;
        belongs : ARRAY[0..4] OF BOOL;
    END_VAR
    VAR_TEMP
        of_rank : ARRAY[1..13] OF UINT;
        most : UINT;  // cards of one rank
        matched : UINT;  // cards that share their rank with another
        suited : UINT;  // cards of the first one's suit
        highest, i : UINT;
    END_VAR

    FOR i := 0 TO size - 1 DO
        of_rank[ValueOf(cards[i])] := of_rank[ValueOf(cards[i])] + 1;
        highest := MAX(highest, HeightOf(cards[i]));
        IF SuitOf(cards[i]) = SuitOf(cards[0]) THEN suited := suited + 1; END_IF;
    END_FOR;
    FOR i := 1 TO 13 DO
        most := MAX(most, of_rank[i]);
        IF of_rank[i] > 1 THEN matched := matched + of_rank[i]; END_IF;
    END_FOR;

    IF most = 5 THEN kind := FiveOfAKind;
    ELSIF suited = 5 THEN kind := Flush;
    ELSIF matched = 5 THEN kind := FullHouse;
    ELSIF size = 5 AND most = 1 AND InARow(cards) THEN kind := Straight;
    ELSIF most = 4 THEN kind := FourOfAKind;
    ELSIF matched = 4 THEN kind := TwoPair;
    ELSIF most = 3 THEN kind := ThreeOfAKind;
    ELSIF most = 2 THEN kind := Pair;
    ELSE kind := HighCard;
    END_IF;

    FOR i := 0 TO 4 DO
        CASE kind OF
            FiveOfAKind, Flush, FullHouse, Straight:
                belongs[i] := TRUE;
            HighCard:
                belongs[i] := i < size AND HeightOf(cards[i]) = highest;
        ELSE
            belongs[i] := i < size AND of_rank[ValueOf(cards[i])] > 1;
        END_CASE;
    END_FOR;
END_FUNCTION_BLOCK
