name: mixer
opcua: {nodeset: mixer.xml}
commands:
  panel: [start]
inputs:
  level: {node: "nsu=urn:test:mixer;s=Mixer.Level#1", folder: Shortcuts}
  spare: INT
blocks:
  turning: {type: GT, in: [Mixer_1_Drive_Speed, 0]}
outputs:
  Mixer_1_Drive_Running: turning
