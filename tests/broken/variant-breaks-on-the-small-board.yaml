extends: sound
zones:
  board: { start: { blue: { knight: [d4] } } }
