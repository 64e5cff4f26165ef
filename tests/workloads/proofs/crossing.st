(* Two roads take turns. Each lamp is stored by one step and reset by another, so only the order of the steps keeps them apart. *)
(* plc-dialect: matiec *)
PROGRAM crossing
  VAR_INPUT car_waits, night : BOOL; END_VAR
  VAR_OUTPUT main_green, main_amber, side_green, side_amber : BOOL; END_VAR

  INITIAL_STEP AllRed: END_STEP
  TRANSITION FROM AllRed TO MainGo := AllRed.T >= T#2s; END_TRANSITION

  STEP MainGo: main_green(S); END_STEP
  TRANSITION FROM MainGo TO MainStop := MainGo.T >= T#30s AND (car_waits OR NOT night); END_TRANSITION

  STEP MainStop: main_green(R); main_amber(L, T#3s); END_STEP
  TRANSITION FROM MainStop TO SideGo := MainStop.T >= T#5s; END_TRANSITION

  STEP SideGo: side_green(S); END_STEP
  TRANSITION FROM SideGo TO SideStop := SideGo.T >= T#10m OR (SideGo.T >= T#10s AND NOT car_waits); END_TRANSITION

  STEP SideStop: side_green(R); side_amber(N); END_STEP
  TRANSITION FROM SideStop TO AllRed := SideStop.T >= T#3s; END_TRANSITION
END_PROGRAM
