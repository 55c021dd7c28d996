extends: sound
kinds:
  card: { each: { rank: [7, 8, j] }, name: "c{rank}" }
