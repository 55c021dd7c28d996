format: 1
title: Kalah
about: Sow seeds round the pits, and gather the most in your store.
seats: [south, north]

options:
  seeds: { default: 4, min: 1, max: 12, help: the seeds in each pit at the start }

kinds: [seed]

zones:
  side:
    per_seat: true
    seen_by: all
    cells: [1..6, store]
    many: true
    start: { seed: { 1..6: $seeds } }
    links:
      onward: [1..6, store, next.1]
      facing: { 1: next.6, 2: next.5, 3: next.4, 4: next.3, 5: next.2, 6: next.1 }
    draw:
      as: count
      layout:
        - north.store north.6 north.5 north.4 north.3 north.2 north.1 .
        - .           south.1 south.2 south.3 south.4 south.5 south.6 south.store

actions:
  sow: { args: [pit: cell], help: drop a pit's seeds one by one into the places that follow }
