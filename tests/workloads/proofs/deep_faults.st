(* Three faults that no short run shows. *)
(* plc-dialect: matiec *)
PROGRAM faults
  VAR_INPUT running, jammed, clear, door_open : BOOL; code : UINT; END_VAR
  VAR_OUTPUT parts : INT; overheated, unlocked : BOOL; END_VAR
  VAR heating : TON; oldest, older, newest : UINT; END_VAR

  IF clear THEN parts := 0; ELSIF running AND NOT jammed THEN parts := parts + 1; END_IF;

  heating(IN := running AND jammed AND NOT door_open, PT := T#10m);
  overheated := heating.Q;

  (* The codes are worked out, so trying the program's own constants does not find them. *)
  oldest := older;
  older := newest;
  newest := code;
  unlocked := oldest * 3 = 41001 AND older - oldest = 20011 AND newest + older = 40000;
END_PROGRAM
