PROGRAM main
  VAR RETAIN n : DINT; log : ARRAY[0..19999] OF DINT; END_VAR
  n := n + 1;
  log[n * 7919 MOD 20000] := n;
END_PROGRAM
