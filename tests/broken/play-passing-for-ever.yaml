extends: sound
zones:
  deck: { start: { knight: 3, archer: 3 } }
actions:
  pass: {}
