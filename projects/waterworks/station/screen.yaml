format: 1
title: Pump station
picture: station.svg

elements:
  pump0: {class: {running: run.0}, alarm: pump.0, faceplate: {of: pump.0, title: Pump 0}}
  duty0: {visible: duty = 0}
  pump1: {class: {running: run.1}, alarm: pump.1, faceplate: {of: pump.1, title: Pump 1}}
  duty1: {visible: duty = 1}
  line2: {needs: run.2}    # A station with two pumps shows neither this line nor what is in it.
  pump2: {class: {running: run.2}, alarm: pump.2, faceplate: {of: pump.2, title: Pump 2}}
  duty2: {visible: duty = 2}

  well: {alarm: dry_well}
  well_state: {text: dry, labels: [Normal, Low]}

  tank: {alarm: [low_level, high_level, no_level]}
  water: {fill: level, scale: left, label: Reservoir}
  level: {text: level, decimals: 1, unit: true}
  start_mark: {move: start_at, along: water}
  stop_mark: {move: stop_at, along: water}

  tariff: {text: night, labels: [Day, Night]}
  band: {text: "{start_at} to {stop_at} %"}
  running: {text: running}
  filling: {text: filling, labels: ["No", "Yes"]}
  fill:
    press: request.fill
    blocked: {filling: The reservoir is already being filled, level > 95: The reservoir is full}
    confirm: Fill the reservoir now, whatever the tariff?

  chart: {trend: [level, running], labels: [Level, Pumps running], ranges: {level: [0, 100], running: [0, 4]}, span: 1h}
  alarms: {alarms: all}
