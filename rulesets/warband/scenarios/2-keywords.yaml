creatures hit each other at once, and damage stays:
  pieces: { sun.field: [gate-ox], moon.field: [map-pedlar] }
  moves: [attack 1 moon.1, end]
  holds: { moon.field: [], moon.discard: [map-pedlar] }
  true: [sun.field.cell(1).damage == 2]

a creature attacks once a turn, and needs an attack:
  pieces: { sun.field: [gate-ox, dawn-sapling] }
  moves: [attack 1 moon]
  refused: { attack 1 moon: has attacked, attack 2 moon: has no attack }
  then:
    - moves: [end, end]
      legal: [attack 1 moon]

only a swift creature attacks as it arrives:
  vars: { sun.mana: 5 }
  pieces: { sun.hand: [ditch-runner, tin-squire, hare-boots] }
  moves: [summon ditch-runner 1, summon tin-squire 2]
  legal: [attack 1 moon]
  refused: { attack 2 moon: only just arrived }

equipment gives its numbers and its keyword:
  after: only a swift creature attacks as it arrives
  moves: [equip hare-boots 2, attack 2 moon]
  true: [moon.life == 17]

guard draws attacks, and nothing else:
  vars: { sun.mana: 2 }
  pieces: { sun.field: [grudge-ram], sun.hand: [hot-rivet], moon.field: [gate-ox, ink-newt] }
  legal: [attack 1 moon.1, cast hot-rivet moon, cast hot-rivet moon.2]
  refused: { attack 1 moon: guard, attack 1 moon.2: guard }

a barn door makes a guard:
  vars: { sun.mana: 2 }
  pieces: { sun.field: [grudge-ram], sun.hand: [barn-door], moon.field: [ink-newt] }
  moves: [equip barn-door 1, end]
  refused: { attack 1 sun: guard }

a shield stops one blow of any size:
  vars: { sun.mana: 6 }
  pieces: { sun.hand: [tin-squire, 2 hot-rivet] }
  moves: [summon tin-squire 1, cast hot-rivet sun.1]
  true: [sun.field.cell(1).damage == 0]
  then:
    - moves: [cast hot-rivet sun.1]
      holds: { sun.field: [] }

a second shield adds nothing, and prevented damage triggers nothing:
  vars: { sun.mana: 8 }
  pieces: { sun.field: [grudge-ram], sun.hand: [2 wax-blessing, 2 hot-rivet] }
  moves: [cast wax-blessing sun.1, cast wax-blessing sun.1, cast hot-rivet sun.1]
  true: ["attack(g, sun.field.cell(1).piece) == 3"]
  then:
    - moves: [cast hot-rivet sun.1]
      true: [sun.field.cell(1).damage == 3, "attack(g, sun.field.cell(1).piece) == 5"]

damage of 0 uses no shield:
  vars: { sun.mana: 2 }
  pieces: { sun.field: [grudge-ram], sun.hand: [wax-blessing], moon.field: [dawn-sapling] }
  moves: [cast wax-blessing sun.1, attack 1 moon.1]
  true: [sun.field.cell(1).shielded]

continuous effects add up, and spare their own source:
  pieces: { sun.field: [pennant-boy, hearth-cairn, gate-ox, hearth-cairn, pennant-boy] }
  true:
    - attack(g, sun.field.cell(1).piece) == 3
    - attack(g, sun.field.cell(3).piece) == 5
    - health(g, sun.field.cell(2).piece) == 3
    - health(g, sun.field.cell(3).piece) == 7

clerks cheapen only spells, and never below 0:
  pieces: { sun.field: [rune-clerk, rune-clerk] }
  true: ["price(g, twin_cinders) == 1", "price(g, homeward_gale) == 0", "price(g, gate_ox) == 4"]
