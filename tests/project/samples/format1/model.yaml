format: 1
opcua:
  nodeset: [pump.xml]
  companions: .
  namespaces: {"urn:sample:pump": 4}
commands:
  panel: {select: [start], folder: Controls/Local}
blocks:
  flowing: {type: GT, in: [Pump_Flow, 1]}
outputs:
  running: {from: flowing, node: Pump/Running, folder: Controls}
