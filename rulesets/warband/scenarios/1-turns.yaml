sun starts with four cards and one mana:
  to_move: sun
  true: [sun.hand.count == 4, moon.hand.count == 4, sun.mana == 1, moon.mana == 0, sun.life == 20]
  hidden: { sun: [moon.hand, sun.deck], moon: [sun.hand] }

a turn brings a card and mana, and unspent mana stays:
  moves: [end]
  true: [moon.hand.count == 5, moon.mana == 1, sun.mana == 1]
  then:
    - moves: [end]
      true: [sun.mana == 2]

mana stops at eight:
  vars: { moon.turns: 8 }
  moves: [end]
  true: [moon.mana == 8]

a card needs its mana and a slot that suits it:
  vars: { sun.mana: 3 }
  pieces: { sun.hand: [gate-ox, tin-squire, barn-door], sun.field: [grudge-ram] }
  refused:
    summon gate-ox 2: costs 4
    summon tin-squire 1: is taken
    summon ditch-runner 2: holds no
    equip barn-door 2: is empty
  then:
    - moves: [summon tin-squire 2]
      true: [sun.mana == 1]

an empty deck deals 1, then 2, counted for each seat:
  pieces: { sun.deck: [], moon.deck: [] }
  moves: [end, end, end]
  true: [moon.life == 17, sun.life == 19]

a seat that dies of its draw loses before its turn's abilities:
  vars: { moon.life: 1 }
  pieces: { moon.deck: [], moon.field: [dawn-sapling] }
  moves: [end]
  winners: [sun]
  true: [moon.field.cell(1).extra_attack == 0]

a sapling grows at the start of its own seat's turn:
  pieces: { sun.field: [dawn-sapling] }
  moves: [end]
  true: ["attack(g, sun.field.cell(1).piece) == 0"]
  then:
    - moves: [end]
      true: ["attack(g, sun.field.cell(1).piece) == 1", "health(g, sun.field.cell(1).piece) == 4"]

a nurse heals only its neighbours, at the end of the turn:
  vars: { sun.mana: 3 }
  pieces: { sun.field: { 1: gate-ox, 2: hedge-nurse, 4: gate-ox }, sun.hand: [twin-cinders] }
  moves: [cast twin-cinders sun.1 sun.4, end]
  true: [sun.field.cell(1).damage == 0, sun.field.cell(4).damage == 2, sun.life == 21]

life may fall below 0, and is the score:
  vars: { moon.life: 1 }
  pieces: { sun.field: [gate-ox] }
  moves: [attack 1 moon]
  winners: [sun]
  true: ["score(g, moon) == -2"]
