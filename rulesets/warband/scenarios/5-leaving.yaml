a returned creature does not die, and loses its state and equipment:
  vars: { sun.mana: 12 }
  pieces: { sun.field: [keg-beetle], sun.hand: [barn-door, hot-rivet, wax-blessing, homeward-gale] }
  moves: [equip barn-door 1, cast hot-rivet sun.1, cast wax-blessing sun.1, cast homeward-gale sun.1]
  holds: { sun.hand: [keg-beetle], sun.discard: [barn-door, hot-rivet, wax-blessing, homeward-gale] }
  true: [sun.life == 20]
  then:
    - moves: [summon keg-beetle 1]
      true: [sun.field.cell(1).damage == 0, "!sun.field.cell(1).shielded", "health(g, sun.field.cell(1).piece) == 2"]

a stolen creature takes the lowest empty slot, with all that it has:
  turn: moon
  vars: { moon.mana: 4, sun.turns: 7, sun.mana: 0 }
  pieces:
    moon.field: { 4: map-pedlar }
    moon.hand: [barn-door, hot-rivet]
    sun.field: { 1: gate-ox, 3: gate-ox }
    sun.hand: [better-wages, hare-boots, homeward-gale]
    sun.deck: [hot-rivet]
  moves: [equip barn-door 4, cast hot-rivet moon.4, end, cast better-wages moon.4]
  holds: { moon.field: [] }
  true: [sun.field.cell(2).damage == 3, "health(g, sun.field.cell(2).piece) == 6", sun.life == 20]

it is new to its field, so it needs swift to attack:
  after: a stolen creature takes the lowest empty slot, with all that it has
  refused: { attack 2 moon: only just arrived }
  then:
    - moves: [equip hare-boots 2]
      legal: [attack 2 moon]

it is returned to its owner, and each piece of equipment to its own:
  after: it is new to its field, so it needs swift to attack
  moves: [cast homeward-gale sun.2]
  holds:
    moon.hand: [map-pedlar]
    moon.discard: [hot-rivet, barn-door]
    sun.discard: [better-wages, hare-boots, homeward-gale]

a stolen creature dies for its controller, and goes to its owner's discard pile:
  vars: { sun.mana: 8 }
  pieces: { sun.hand: [better-wages, hot-rivet], moon.field: [burr-mother] }
  moves: [cast better-wages moon.1, cast hot-rivet sun.1]
  holds: { sun.field: [burrling, burrling], moon.field: [], moon.discard: [burr-mother] }

stealing needs an empty slot:
  vars: { sun.mana: 6 }
  pieces: { sun.hand: [better-wages], sun.field: [gate-ox, gate-ox, gate-ox, gate-ox, gate-ox], moon.field: [ink-newt] }
  refused: { cast better-wages moon.1: needs an empty slot }

tokens arrive only while there is room, and cannot attack at once:
  vars: { sun.mana: 2 }
  pieces: { sun.hand: [hot-rivet], sun.field: [gate-ox, gate-ox, burr-mother, gate-ox, gate-ox] }
  moves: [cast hot-rivet sun.3]
  holds: { sun.field: [gate-ox, gate-ox, burrling, gate-ox, gate-ox] }
  refused: { attack 3 moon: only just arrived }

a token dies like any creature, and then ceases to exist:
  pieces: { sun.field: [gate-ox], moon.field: [burrling, wake-hound] }
  moves: [attack 1 moon.1]
  holds: { moon.discard: [] }
  true: ["attack(g, moon.field.cell(2).piece) == 3"]

a returned token reaches no hand:
  vars: { sun.mana: 4 }
  pieces: { sun.hand: [gust-heron], moon.hand: [], moon.field: [burrling] }
  moves: [summon gust-heron 1 moon.1]
  holds: { moon.field: [], moon.hand: [] }
