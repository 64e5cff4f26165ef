FUNCTION_BLOCK Schedule
  VAR_INPUT a : BOOL; END_VAR
  VAR_OUTPUT hour, pulses : INT; ahead : TIME; END_VAR
  VAR clock : CLOCK; job : DAILY; own : RTC; END_VAR
  clock();
  job(AT := TOD#02:30:00, WEEKDAYS := 2#1000000);
  own(IN := a, PDT := DT#2024-12-31-23:59:59);
  hour := clock.hour;
  pulses := pulses + BOOL_TO_INT(job.Q);
  ahead := own.CDT - CURRENT_DT();
END_FUNCTION_BLOCK
