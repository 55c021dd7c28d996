extends: sound
zones:
  dek: { start: { knight: 20 } }
