(* It writes to a large memory in every way that the compiler has. `at` chooses the place. *)
TYPE
  Sample : STRUCT value : DINT; note : STRING[2500]; again : DINT; END_STRUCT;
  Row : ARRAY[1..2500] OF DINT;
END_TYPE

FUNCTION_BLOCK Ring
  VAR_INPUT n : DINT; END_VAR
  VAR first : DINT; cells : ARRAY[-1000..9000] OF LINT; last : DINT; END_VAR
  first := n;
  cells[n * 389 MOD 10001 - 1000] := n;
  last := LINT_TO_DINT(cells[n * 997 MOD 12000]);
  cells[n * 997 MOD 9000] := 9 / (n MOD 3);
END_FUNCTION_BLOCK

FUNCTION Label : BOOL
  VAR_IN_OUT sample : Sample; END_VAR
  VAR_INPUT n : DINT; END_VAR
  sample.value := n;
  sample.again := n;
  sample.note := CONCAT(sample.note, DINT_TO_STRING(n));
END_FUNCTION

PROGRAM main
  VAR RETAIN
    n, at, way, i, passes : DINT;
    log : ARRAY[0..99999] OF DINT;
    samples : ARRAY[0..19] OF Sample;
    rows : ARRAY[0..5] OF Row;
    flags : ARRAY[0..19999] OF WORD;
    names : ARRAY[0..299] OF STRING[30];
    rings : ARRAY[0..1] OF Ring;
    own : Ring;
    wait : TON;
  END_VAR
  VAR lamp AT %QX0.0 : BOOL; level AT %QW0 : INT; END_VAR
  n := n + 1;
  lamp := TRUE;
  level := DINT_TO_INT(at MOD 1000);
  wait(IN := TRUE, PT := T#1h);
  CASE way OF
    0: log[(at + n * 7919) MOD 100000] := n;
    1: Label(samples[at MOD 20], n);
    2: samples[n MOD 20].again := n; samples[at MOD 20] := samples[n MOD 20];
    3: rows[at MOD 6][at MOD 2500 + 1] := n; rows[n MOD 6] := rows[at MOD 6];
    4: rows[1][1] := n; rows[1][1300] := n; rows[1][2500] := n; rows[4] := rows[1];
    5: flags[at MOD 20000].3 := TRUE;
    6: names[at MOD 300] := DINT_TO_STRING(at MOD (n * n));
    7: rings[at MOD 2](n := n);
    8: own(n := n); log[70000] := n;
    9: FOR i := 1 TO passes DO log[i * 1021 MOD 100000] := n; END_FOR;
    10: log[at] := 1 / (n MOD 2); samples[at MOD 20].again := 1 / (n MOD 3);
    11: rows[at MOD 6][at MOD 2500 + 1] := log[at + 50000];
    12: log[at] := 1 / passes; FOR i := 1 TO (n - 1) * 9000 DO passes := i; END_FOR;
  END_CASE;
END_PROGRAM
