TYPE Faceplate : STRUCT wanted : INT; reached : BOOL; END_STRUCT; END_TYPE

FUNCTION_BLOCK Watcher
  VAR_IN_OUT plate : Faceplate; ask : BOOL; END_VAR
  VAR_INPUT level : INT; margin : INT; END_VAR
  plate.reached := level + margin >= plate.wanted;
  ask := FALSE;
END_FUNCTION_BLOCK

FUNCTION Clear : BOOL
  VAR_IN_OUT all : ARRAY[*] OF Faceplate; END_VAR
  all[UPPER_BOUND(all, 1)].wanted := 5;
END_FUNCTION

PROGRAM main
  VAR
    button AT %IX0.0 : BOOL;
    lamp AT %QX0.0 : BOOL;
    unused AT %QX0.1 : BOOL;
    setpoint AT %QW0 : INT;
  END_VAR
  VAR
    start, asked, latch : BOOL;
    wait : TIME := T#1s;
    level, at_most, index : INT;
    plate : Faceplate;
    plates, presets : ARRAY[1..2] OF Faceplate;
    delay : TON;
    watch : Watcher;
  END_VAR
  IF start THEN start := FALSE; END_IF;
  latch := latch AND NOT button;
  level := MIN(setpoint, at_most);
  delay(IN := button, PT := wait, Q => lamp);
  watch(plate := plate, ask := asked, level := level);
  FOR index := 1 TO 2 DO plates[index].reached := button; END_FOR;
  Clear(presets);
END_PROGRAM
