extends: sound
zones:
  board: { hex: 5 }
