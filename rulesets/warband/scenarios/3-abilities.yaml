a creature that chooses must be given a target, if there is one:
  vars: { sun.mana: 3 }
  pieces: { sun.hand: [drill-matron], sun.field: [gate-ox], moon.field: [ink-newt] }
  refused: [summon drill-matron 2, summon drill-matron 2 moon.1, summon drill-matron 2 sun.2]
  then:
    - moves: [summon drill-matron 2 sun.1]
      true: ["attack(g, sun.field.cell(1).piece) == 4"]

with none, it arrives and does nothing:
  vars: { sun.mana: 3 }
  pieces: { sun.hand: [drill-matron] }
  moves: [summon drill-matron 1]
  true: ["attack(g, sun.field.cell(1).piece) == 2"]

a hulk counts the creatures and equipment in its discard pile:
  vars: { sun.mana: 5 }
  pieces: { sun.hand: [barrow-hulk], sun.discard: [2 tin-squire, barn-door, wax-blessing, flat-refusal] }
  moves: [summon barrow-hulk 1]
  true: ["attack(g, sun.field.cell(1).piece) == 4"]

abilities line up by slot, and one that they trigger goes to the back:
  vars: { sun.mana: 3 }
  pieces: { sun.field: [keg-beetle, burr-mother], sun.hand: [twin-cinders, gate-ox], moon.field: [spite-magpie] }
  moves: [cast twin-cinders sun.1 sun.2]
  only: [discard gate-ox]
  holds: { sun.field: [burrling, burrling] }

in the other order, the keg kills the burrlings:
  vars: { sun.mana: 3 }
  pieces: { sun.field: [burr-mother, keg-beetle], sun.hand: [twin-cinders] }
  moves: [cast twin-cinders sun.1 sun.2]
  holds: { sun.field: [] }

on sun's turn, sun's abilities come first:
  pieces: { sun.field: { 5: keg-beetle }, moon.field: [burr-mother] }
  moves: [attack 5 moon.1]
  holds: { moon.field: [burrling, burrling] }

on moon's turn, moon's do:
  turn: moon
  pieces: { sun.field: [keg-beetle], moon.field: { 5: burr-mother } }
  moves: [attack 5 sun.1]
  holds: { moon.field: [] }

a survivor sees each friend die, and no enemy:
  vars: { sun.mana: 3 }
  pieces: { sun.field: [wake-hound], sun.hand: [twin-cinders], moon.field: [wake-hound, rune-clerk, rune-clerk] }
  moves: [cast twin-cinders moon.2 moon.3]
  true: ["attack(g, moon.field.cell(1).piece) == 4", "attack(g, sun.field.cell(1).piece) == 2"]

a friend's death cannot save a hound that dies with it:
  vars: { sun.mana: 5 }
  pieces: { sun.hand: [soot-gremlin, twin-cinders], moon.field: [wake-hound, rune-clerk] }
  moves: [summon soot-gremlin 1 moon.1, cast twin-cinders moon.1 moon.2]
  holds: { moon.field: [] }

a death that ends a bonus brings the next:
  vars: { sun.mana: 4 }
  pieces: { sun.hand: [2 hot-rivet], moon.field: [hearth-cairn, ink-newt] }
  moves: [cast hot-rivet moon.2]
  holds: { moon.field: [hearth-cairn, ink-newt] }
  then:
    - moves: [cast hot-rivet moon.1]
      holds: { moon.field: [] }

fatal damage still triggers an ability, which outlives its creature:
  pieces: { sun.field: [gate-ox, pennant-boy], moon.field: [bristle-toad] }
  chance: { fate: sun.2 }
  moves: [attack 1 moon.1]
  holds: { moon.field: [] }
  true: [sun.field.cell(2).damage == 1]

a random enemy is never a doomed one:
  vars: { sun.mana: 2 }
  pieces: { sun.hand: [stray-hail], moon.field: [burrling, gate-ox] }
  chance: { fate: moon.1 }
  moves: [cast stray-hail]
  true: [moon.field.cell(1).is_empty, moon.field.cell(2).damage == 2]

with no enemy, a slinger does nothing:
  pieces: { sun.field: [roof-slinger] }
  moves: [end]
  true: [moon.life == 20, sun.field.cell(1).damage == 0]

the other seat's turn waits for the abilities that end this one:
  pieces: { sun.field: [roof-slinger], sun.hand: [gate-ox], moon.field: [spite-magpie] }
  moves: [end]
  only: [discard gate-ox]
  true: [g.turn == sun, moon.hand.count == 4]
  then:
    - moves: [discard gate-ox]
      true: [g.turn == moon, moon.hand.count == 5]

the game ends at once, and nothing still in line happens:
  vars: { sun.mana: 3, sun.life: 4, moon.life: 2 }
  pieces: { sun.field: [keg-beetle, keg-beetle], sun.hand: [twin-cinders] }
  moves: [cast twin-cinders sun.1 sun.2]
  winners: [sun]
  true: [sun.life == 2]

both seats out of life is a draw:
  vars: { sun.life: 2, moon.life: 2 }
  pieces: { sun.field: [keg-beetle], moon.field: [gate-ox] }
  moves: [attack 1 moon.1]
  winners: draw
