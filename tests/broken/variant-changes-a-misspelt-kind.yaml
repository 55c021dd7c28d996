extends: sound
kinds:
  knigt: { strength: 3 }
