each side has 45 dragons, of which it draws four:
  deal: { blue.deck: fire fire ghost rainbow, red.deck: water water water thunder }
  holds:
    blue.hand: [2 fire, ghost, rainbow]
    blue.deck: { fire: 11, water: 13, thunder: 13, ghost: 3, rainbow: 1 }
    red.deck: { fire: 13, water: 10, thunder: 12, ghost: 4, rainbow: 2 }

there are 14 action cards, and the second places two:
  holds: { actions: { place1: 6, place2: 4, place3: 2, recall2: 2 } }
  true: [place1.places == 1, place2.places == 2, place3.places == 3]

hands and decks are secret:
  hidden:
    blue: [red.hand, red.deck, blue.deck]
    red: [blue.hand, blue.deck, red.deck]

the board is seven by seven, with the castles one file in from each side:
  holds:
    board: |
      7  .  rC .  .  .  rC .
      6  .  .  .  .  .  .  .
      5  .  .  .  .  .  .  .
      4  .  .  .  .  .  .  .
      3  .  .  .  .  .  .  .
      2  .  .  .  .  .  .  .
      1  .  bC .  .  .  bC .
         a  b  c  d  e  f  g

a small board is five by five:
  options: { size: small }
  holds: { board: { b1: blue castle, d1: blue castle, b5: red castle, d5: red castle } }

the castles may stand in the corners instead:
  options: { size: 9, castles: corners }
  holds: { board: { a1: blue castle, i1: blue castle, a9: red castle, i9: red castle } }
