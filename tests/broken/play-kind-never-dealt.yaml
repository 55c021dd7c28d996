extends: sound
kinds:
  king: { strength: 5 }
