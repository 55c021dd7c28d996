blue picks first, among the elementals in its hand:
  deal: { blue.deck: fire water ghost rainbow, red.deck: fire thunder ghost ghost }
  to_move: blue
  only: [duel fire, duel water]
  refused: { duel ghost: only an elemental, duel thunder: holds no thunder }

red learns nothing of blue's pick before making its own:
  after: blue picks first, among the elementals in its hand
  moves: [duel water]
  to_move: red
  hidden: { red: [blue.pick, blue.hand, blue.duelled] }

the pick that beats the other starts:
  after: blue picks first, among the elementals in its hand
  moves: [blue: duel water, red: duel thunder]
  to_move: red
  legal: [end]

on a tie the picks are set aside, and the rest of the hands duel again:
  after: blue picks first, among the elementals in its hand
  moves: [blue: duel fire, red: duel fire]
  holds: { blue.duelled: [fire], red.duelled: [fire] }
  only: [duel water]

all cards shown go back to their hands:
  after: on a tie the picks are set aside, and the rest of the hands duel again
  moves: [blue: duel water, red: duel thunder]
  holds:
    blue.hand: [fire, water, ghost, rainbow]
    red.hand: [fire, thunder, 2 ghost]

a side with no elemental loses the duel unasked, and not the game:
  deal: { blue.deck: ghost ghost rainbow rainbow, red.deck: fire fire fire fire }
  to_move: red
  legal: [end]
  winners: none

a side whose last elemental was in a tie loses the duel:
  deal: { blue.deck: fire water ghost ghost, red.deck: fire ghost ghost ghost }
  moves: [blue: duel fire, red: duel fire]
  to_move: blue
  legal: [end]

if neither side holds an elemental, lots are drawn:
  deal: { blue.deck: ghost ghost ghost ghost, red.deck: ghost ghost rainbow rainbow, first: red }
  to_move: red
  legal: [end]
