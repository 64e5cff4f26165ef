# Made by 'plc import flow_meter.csv -o meter --order CDAB'. The keys 'cycle' and 'simulate' were added afterwards.
format: 1
name: meter
doc: Imitates the flow meter that flow_meter.csv describes.
cycle: 1s

modbus: {word_order: low-first}
opcua: {dates: true}

inputs:
  Flow:
    type: REAL
    unit: m³/h
    default: 60
    modbus: {at: input 0, type: UINT, scale: 0.1}
    doc: Water that goes to the district
    simulate: {sine: [42, 102], period: 24h}
  Pressure:
    type: REAL
    unit: bar
    default: 3.2
    modbus: {at: input 1, type: UINT, scale: 0.01}
    doc: At the meter's outlet
    simulate: {noise: [3.1, 3.3], period: 5s}
  Volume:
    type: UDINT
    unit: L
    default: 0
    modbus: input 2
    doc: All that has passed since the meter was made
    simulate: {count: [0, 4000000000], step: 20, period: 1s}
  Temperature:
    type: REAL
    unit: °C
    default: 9.5
    modbus: {at: input 4, type: INT, scale: 0.1}
    doc: Of the water
  Low_flow_cutoff:
    type: REAL
    unit: m³/h
    default: 0.5
    modbus: {at: holding 0, type: UINT, scale: 0.1}
    doc: A flow below this counts as none
