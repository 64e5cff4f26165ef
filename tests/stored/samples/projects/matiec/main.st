(* Every standard block. The digest remembers each of their results in each scan. *)
FUNCTION_BLOCK Standard
  VAR_INPUT a, b, c : BOOL; n : INT; x : REAL; END_VAR
  VAR_OUTPUT digest : DINT; END_VAR
  VAR_TEMP rare : BOOL; END_VAR
  VAR
    ton1 : TON;
    ton2 : TON;
    tof1 : TOF;
    tof2 : TOF;
    tp1 : TP;
    tp2 : TP;
    at_once : TON;
    reset_wins : RS;
    set_wins : SR;
    rise : R_TRIG;
    fall : F_TRIG;
    ticks : PULSE_GENERATOR;
    train : PULSE_TRAIN;
    total : ACCUMULATOR;
    cell : MEMORY;
    dice : RANDOM;
    summed : INTEGRATOR;
    smooth : LAG;
    delayed : DEAD_TIME;
    limited : RATE_LIMIT;
    warning : ALARM;
    up : CTU;
    down : CTD;
    both : CTUD;
    up_int : CTU_INT;
    down_int : CTD_INT;
    both_int : CTUD_INT;
    up_dint : CTU_DINT;
    down_dint : CTD_DINT;
    both_dint : CTUD_DINT;
    up_lint : CTU_LINT;
    down_lint : CTD_LINT;
    both_lint : CTUD_LINT;
    up_uint : CTU_UINT;
    down_uint : CTD_UINT;
    both_uint : CTUD_UINT;
    up_udint : CTU_UDINT;
    down_udint : CTD_UDINT;
    both_udint : CTUD_UDINT;
    up_ulint : CTU_ULINT;
    down_ulint : CTD_ULINT;
    both_ulint : CTUD_ULINT;
    lock : SEMA;
    area : INTEGRAL;
    slope : DERIVATIVE;
    control : PID;
    climb : RAMP;
    switch : HYSTERESIS;
    clock : RTC;
  END_VAR
  rare := a AND b AND c AND n > 4;
  ton1(IN := a, PT := T#70ms);
  digest := digest * 31 + TO_DINT(ton1.Q);
  ton2(IN := NOT a, PT := T#70ms);
  digest := digest * 31 + TO_DINT(ton2.Q);
  tof1(IN := a, PT := T#90ms);
  digest := digest * 31 + TO_DINT(tof1.Q);
  tof2(IN := NOT a, PT := T#90ms);
  digest := digest * 31 + TO_DINT(tof2.Q);
  tp1(IN := a, PT := T#60ms);
  digest := digest * 31 + TO_DINT(tp1.Q);
  tp2(IN := NOT a, PT := T#60ms);
  digest := digest * 31 + TO_DINT(tp2.Q);
  at_once(IN := b, PT := T#0ms);
  digest := digest * 31 + TO_DINT(at_once.Q);
  reset_wins(S := a, R1 := c);
  digest := digest * 31 + TO_DINT(reset_wins.Q1);
  set_wins(S1 := b, R := c);
  digest := digest * 31 + TO_DINT(set_wins.Q1);
  rise(CLK := a);
  digest := digest * 31 + TO_DINT(rise.Q);
  fall(CLK := b);
  digest := digest * 31 + TO_DINT(fall.Q);
  ticks(ENABLE := a, PERIOD := T#40ms, WIDTH := T#20ms);
  digest := digest * 31 + TO_DINT(ticks.Q);
  train(START := a, COUNT := 5, PERIOD := T#30ms, HOLD := c);
  digest := digest * 31 + TO_DINT(train.Q);
  total(IN := n, RESET := rare, INITIAL := 7);
  digest := digest * 31 + TO_DINT(total.OUT);
  cell(IN := n, WRITE := fall.Q, RESET := rare, INITIAL := 3);
  digest := digest * 31 + TO_DINT(cell.OUT);
  dice(DRAW := a, MIN := 1, MAX := 6);
  digest := digest * 31 + TO_DINT(dice.OUT);
  summed(IN := x, RESET := rare, HOLD := c);
  digest := digest * 31 + TO_DINT(summed.OUT);
  smooth(IN := x, T := T#200ms);
  digest := digest * 31 + TO_DINT(smooth.OUT);
  delayed(IN := x, T := T#50ms);
  digest := digest * 31 + TO_DINT(delayed.OUT);
  limited(IN := x, UP := 30.0, DOWN := 20.0);
  digest := digest * 31 + TO_DINT(limited.OUT);
  warning(IN := a, ACK := c, DELAY := T#30ms);
  digest := digest * 31 + TO_DINT(warning.Q);
  up(CU := a, R := rare, PV := 3);
  digest := digest * 31 + TO_DINT(up.Q);
  down(CD := b, LD := rare, PV := 4);
  digest := digest * 31 + TO_DINT(down.Q);
  both(CU := a, CD := b, R := n = 7, LD := rare, PV := 5);
  digest := digest * 31 + TO_DINT(both.CV);
  up_int(CU := a, R := rare, PV := 3);
  digest := digest * 31 + TO_DINT(up_int.Q);
  down_int(CD := b, LD := rare, PV := 4);
  digest := digest * 31 + TO_DINT(down_int.Q);
  both_int(CU := a, CD := b, R := n = 7, LD := rare, PV := 5);
  digest := digest * 31 + TO_DINT(both_int.CV);
  up_dint(CU := a, R := rare, PV := 3);
  digest := digest * 31 + TO_DINT(up_dint.Q);
  down_dint(CD := b, LD := rare, PV := 4);
  digest := digest * 31 + TO_DINT(down_dint.Q);
  both_dint(CU := a, CD := b, R := n = 7, LD := rare, PV := 5);
  digest := digest * 31 + TO_DINT(both_dint.CV);
  up_lint(CU := a, R := rare, PV := 3);
  digest := digest * 31 + TO_DINT(up_lint.Q);
  down_lint(CD := b, LD := rare, PV := 4);
  digest := digest * 31 + TO_DINT(down_lint.Q);
  both_lint(CU := a, CD := b, R := n = 7, LD := rare, PV := 5);
  digest := digest * 31 + TO_DINT(both_lint.CV);
  up_uint(CU := a, R := rare, PV := 3);
  digest := digest * 31 + TO_DINT(up_uint.Q);
  down_uint(CD := b, LD := rare, PV := 4);
  digest := digest * 31 + TO_DINT(down_uint.Q);
  both_uint(CU := a, CD := b, R := n = 7, LD := rare, PV := 5);
  digest := digest * 31 + TO_DINT(both_uint.CV);
  up_udint(CU := a, R := rare, PV := 3);
  digest := digest * 31 + TO_DINT(up_udint.Q);
  down_udint(CD := b, LD := rare, PV := 4);
  digest := digest * 31 + TO_DINT(down_udint.Q);
  both_udint(CU := a, CD := b, R := n = 7, LD := rare, PV := 5);
  digest := digest * 31 + TO_DINT(both_udint.CV);
  up_ulint(CU := a, R := rare, PV := 3);
  digest := digest * 31 + TO_DINT(up_ulint.Q);
  down_ulint(CD := b, LD := rare, PV := 4);
  digest := digest * 31 + TO_DINT(down_ulint.Q);
  both_ulint(CU := a, CD := b, R := n = 7, LD := rare, PV := 5);
  digest := digest * 31 + TO_DINT(both_ulint.CV);
  lock(CLAIM := a, RELEASE := c);
  digest := digest * 31 + TO_DINT(lock.BUSY);
  area(RUN := NOT c, R1 := rare, XIN := x, X0 := 2.0, CYCLE := T#10ms);
  digest := digest * 31 + TO_DINT(area.XOUT);
  slope(RUN := NOT rare, XIN := smooth.OUT, CYCLE := T#10ms);
  digest := digest * 31 + TO_DINT(slope.XOUT);
  control(AUTO := NOT rare, PV := x, SP := 5.0, X0 := 1.0, KP := 0.5, TR := 2.0, TD := 0.01, CYCLE := T#10ms);
  digest := digest * 31 + TO_DINT(control.XOUT);
  climb(RUN := a, X0 := x, X1 := 50.0, TR := T#80ms, CYCLE := T#10ms);
  digest := digest * 31 + TO_DINT(climb.XOUT);
  switch(XIN1 := x, XIN2 := 0.0, EPS := 3.0);
  digest := digest * 31 + TO_DINT(switch.Q);
  clock(IN := a, PDT := DT#2024-12-31-23:59:59);
  digest := digest * 31 + TO_DINT(clock.Q);
END_FUNCTION_BLOCK

TYPE
  Stage : (Idle, Filling, Draining);
  Batch : STRUCT
    number : UINT := 100;
    weights : ARRAY[1..3] OF REAL;
    label : STRING(12) := 'none';
  END_STRUCT;
END_TYPE

FUNCTION Clamp : INT
  VAR_INPUT given : INT; top : INT := 6; END_VAR
  VAR_OUTPUT cut : BOOL; END_VAR
  cut := given > top;
  Clamp := MIN(given, top);
END_FUNCTION

FUNCTION_BLOCK Button
  VAR_INPUT pressed : BOOL R_EDGE; released : BOOL F_EDGE; END_VAR
  VAR_OUTPUT presses : INT; held : BOOL; END_VAR
  VAR_IN_OUT shared : DINT; END_VAR
  VAR hold : TOF; END_VAR
  VAR_STAT by_all : UDINT; END_VAR
  VAR_TEMP weight : INT := 2; END_VAR
  IF released THEN weight := weight + 1; END_IF;
  IF pressed OR released THEN
    presses := presses + weight;
    shared := shared + presses;
    by_all := by_all + 1;
  END_IF;
  hold(IN := pressed, PT := T#50ms, Q => held);
END_FUNCTION_BLOCK

FUNCTION_BLOCK Filler
  VAR_INPUT a, b, c : BOOL; n : INT; x : REAL; END_VAR
  VAR_OUTPUT clicks : DINT; share : INT; ran : BOOL; length : INT; END_VAR
  VAR
    buttons : ARRAY[1..2] OF Button;
    delays : ARRAY[0..1, 1..2] OF TON;
    gated : TON;
    gated_button : Button;
    now : Stage;
    batches : ARRAY[0..1] OF Batch;
    log : STRING(24);
    text : STRING;
    i, clamped : INT;
    was_cut : BOOL;
  END_VAR
  VAR_TEMP slot : INT; END_VAR
  FOR i := 1 TO 2 DO
    buttons[i](pressed := a XOR (i = 2), released := b, shared := clicks);
    delays[0, i](IN := buttons[i].held, PT := T#30ms);
    delays[1, i](IN := a XOR (i = 2), PT := T#200ms);
  END_FOR;
  gated(EN := NOT c, IN := b, PT := T#80ms, ENO => ran);
  gated_button(EN := b, pressed := a, released := c, shared := clicks);
  clamped := Clamp(EN := a, given := n, cut => was_cut);
  share := 100 / n;
  slot := ABS(n) MOD 2;
  CASE now OF
    Idle: IF delays[0, 1].Q THEN now := Filling; END_IF;
    Filling:
      batches[slot].weights[1 + ABS(n) MOD 3] := batches[slot].weights[1] * 0.1 + x;
      IF gated.Q THEN now := Draining; END_IF;
    Draining:
      batches[slot].number := batches[slot].number + 1;
      batches[slot].label := CONCAT('lot ', UINT_TO_STRING(batches[slot].number));
      log := RIGHT(CONCAT(log, INT_TO_STRING(n), ';'), 14);
      now := Idle;
  END_CASE;
  text := SEL(a, 'short', CONCAT('a longer text ', log));
  length := LEN(text);
END_FUNCTION_BLOCK

PROGRAM Plant
  VAR_EXTERNAL a, b, c : BOOL; n : INT; x : REAL; END_VAR
  VAR_OUTPUT digest, clicks : DINT; END_VAR
  VAR lamp AT %QX0.0 : BOOL; END_VAR
  VAR blocks : Standard; machine : Filler; on_top : TP; END_VAR
  VAR NON_RETAIN since_start : UDINT; END_VAR
  VAR CONSTANT STEP_SIZE : UDINT := 2; END_VAR
  VAR_TEMP scratch : INT; END_VAR
  scratch := scratch + n;
  blocks(a := a, b := b, c := c, n := scratch, x := x, digest => digest);
  machine(a := a, b := b, c := c, n := n, x := x, clicks => clicks);
  on_top(EN := NOT c, IN := a, PT := T#120ms, Q => lamp);
  since_start := since_start + STEP_SIZE;
END_PROGRAM

PROGRAM Tally
  VAR_INPUT pulse : BOOL R_EDGE; END_VAR
  VAR_EXTERNAL b : BOOL; END_VAR
  VAR runs, pulses : UINT; slow : TON; END_VAR
  runs := runs + 1;
  IF pulse THEN pulses := pulses + 1; END_IF;
  slow(IN := b, PT := T#100ms);
END_PROGRAM

CONFIGURATION Works
  VAR_GLOBAL RETAIN a, b, c : BOOL; n : INT; x : REAL; END_VAR
  RESOURCE Cpu ON PLC
    TASK Fast(INTERVAL := T#10ms, PRIORITY := 2);
    TASK Slow(INTERVAL := T#70ms, PRIORITY := 1);
    TASK Event(SINGLE := c, PRIORITY := 0);
    PROGRAM RETAIN line WITH Fast : Plant;
    PROGRAM RETAIN seldom WITH Slow : Tally(pulse := a);
    PROGRAM RETAIN on_event WITH Event : Tally(pulse := a);
  END_RESOURCE
END_CONFIGURATION
