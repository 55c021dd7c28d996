a turn starts with an action card drawn face up:
  options: { size: 5 }
  deal: { blue.deck: fire water ghost ghost, red.deck: thunder thunder thunder thunder }
  chance: { actions: place1 }
  moves: [blue: duel fire, red: duel thunder]
  holds: { action: [place1] }

the action card is shuffled back, so that each is drawn from all 14:
  after: a turn starts with an action card drawn face up
  chance: { actions: place3 place3 place3 }
  moves: [blue: end, red: end, blue: end]
  holds: { action: [place3], actions: { place1: 6, place2: 4, place3: 1, recall2: 2 } }

the card's number is a maximum:
  after: a turn starts with an action card drawn face up
  moves: [place fire b2]
  refused: { place water b3: no more placements }

a player may place nothing:
  after: a turn starts with an action card drawn face up
  moves: [end]
  to_move: red

ghosts are not counted, before or after the other dragons:
  after: a turn starts with an action card drawn face up
  moves: [place ghost b2, place fire b3, place ghost b4]
  holds: { blue.hand: [water] }

a turn never ends by itself, which would tell that no ghost is held:
  after: ghosts are not counted, before or after the other dragons
  to_move: blue
  only: [end]

nothing is recalled on a placing turn:
  after: the card's number is a maximum
  refused: [recall b2]

the player draws back up to four:
  after: ghosts are not counted, before or after the other dragons
  chance: { blue.deck: thunder rainbow fire }
  moves: [end]
  holds: { blue.hand: [water, thunder, rainbow, fire] }

a recall takes one's own dragon from anywhere, and never a castle:
  options: { size: 5 }
  turn: blue
  vars: { recalls: 2, placements: 0 }
  pieces:
    action: [recall2]
    blue.hand: [3 fire, ghost]
    red.hand: []
    board: |
      .  rC .  rC bW
      .  rT .  .  .
      .  .  .  .  .
      .  bF .  bG .
      .  bC .  bC .
  only: [recall b2, recall d2, recall e5, end]
  refused: { recall b1: castles are never recalled, recall b4: is not blue's }

nothing is placed on a recalling turn, not even a ghost:
  after: a recall takes one's own dragon from anywhere, and never a castle
  refused: [place ghost a1, place fire a1]

two dragons may be recalled, and the hand may grow past four:
  after: a recall takes one's own dragon from anywhere, and never a castle
  moves: [recall b2, recall e5]
  refused: { recall d2: no more recalls }
  then:
    - moves: [end]
      holds: { blue.hand: [4 fire, water, ghost] }

with recall set to any, an enemy dragon goes to its owner's hand:
  after: a recall takes one's own dragon from anywhere, and never a castle
  options: { recall: any }
  moves: [recall b4]
  holds: { red.hand: [thunder] }
  refused: { recall b5: castles are never recalled }
