ten ghosts take the place of six elementals:
  deal: { blue.deck: fire water thunder ghost }
  holds: { blue.deck: { fire: 10, water: 10, thunder: 10, ghost: 9, rainbow: 2 } }

a hand of ghosts is placed in one turn:
  turn: blue
  vars: { placements: 1 }
  pieces: { action: [place1], blue.hand: [4 ghost] }
  moves: [place ghost b2, place ghost b3, place ghost b4, place ghost b5]
  holds: { blue.hand: [] }
