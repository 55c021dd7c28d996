extends: sound
events: [placed]
kinds:
  knight: { placed: gain 1 }
  archer: { placed: gain 2 }
