PROGRAM main
  VAR a, b, c : BOOL; n, hour, pulses : INT; x : REAL; ahead : TIME; END_VAR
  VAR clock : CLOCK; job : DAILY; own : RTC; END_VAR
  clock();
  job(AT := TOD#02:30:00, WEEKDAYS := 2#1000000);
  own(IN := a, PDT := DT#2024-12-31-23:59:59);
  hour := clock.hour;
  pulses := pulses + BOOL_TO_INT(job.Q);
  ahead := own.CDT - CURRENT_DT();
END_PROGRAM
