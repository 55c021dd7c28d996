a spell needs all its targets, in any order:
  vars: { sun.mana: 3 }
  pieces: { sun.hand: [twin-cinders], sun.field: [gate-ox], moon.field: [gate-ox] }
  refused: [cast twin-cinders moon.1, cast twin-cinders moon.1 moon.1, cast twin-cinders moon.1 moon]
  then:
    - moves: [cast twin-cinders moon.1 sun.1]
      true: [sun.field.cell(1).damage == 2, moon.field.cell(1).damage == 2]

sun has a spell, and moon could answer it:
  vars: { sun.mana: 4, moon.mana: 2 }
  pieces: { sun.hand: [hot-rivet, flat-refusal], moon.hand: [flat-refusal], sun.field: [ink-newt] }
  refused: { cast flat-refusal: only answers }

the other seat is asked before the spell or its triggers happen:
  after: sun has a spell, and moon could answer it
  moves: [cast hot-rivet moon]
  only: [allow, counter flat-refusal]
  true: [moon.life == 20]
  then:
    - moves: [allow]
      true: [moon.life == 16]

a countered spell is paid for and still triggers, and the counter cannot be answered:
  after: sun has a spell, and moon could answer it
  pieces: { moon.field: [ink-newt, rune-clerk] }
  moves: [cast hot-rivet moon, counter flat-refusal]
  to_move: sun
  legal: [end]
  holds: { sun.discard: [hot-rivet], moon.discard: [flat-refusal] }
  true: [moon.life == 19, sun.life == 19, sun.mana == 2, moon.mana == 1]

a seat with any card is asked, so that asking tells nothing:
  after: sun has a spell, and moon could answer it
  pieces: { moon.hand: [gate-ox] }
  moves: [cast hot-rivet moon]
  only: [allow]

a seat with no card is not asked:
  after: sun has a spell, and moon could answer it
  pieces: { moon.hand: [] }
  moves: [cast hot-rivet moon]
  to_move: sun

nor is one with 1 mana, whatever its discounts:
  after: sun has a spell, and moon could answer it
  vars: { moon.mana: 1 }
  pieces: { moon.field: [rune-clerk] }
  moves: [cast hot-rivet moon]
  to_move: sun

the rest of a spell waits for a discard:
  vars: { sun.mana: 4 }
  pieces: { sun.hand: [2 pocket-tax], moon.hand: [gate-ox] }
  moves: [cast pocket-tax]
  only: [discard gate-ox]
  true: [sun.hand.count == 1]
  then:
    - moves: [discard gate-ox]
      true: [sun.hand.count == 2]

an empty hand is not asked to discard, and the rest still happens:
  after: the rest of a spell waits for a discard
  moves: [cast pocket-tax]
  to_move: sun
  true: [sun.hand.count == 2]
