each seat is dealt seven finds that only it sees:
  players: 5
  true: [p1.hand.count == 7, p5.hand.count == 7, g.sea.count == 89]
  hidden: { p1: [p2.hand, p5.hand, sea] }
  shown: { p1: [p1.hand] }

three seats hold three finds each:
  players: 3
  pieces:
    p1.hand: [glass, crab, amber]
    p2.hand: [cockle, whelk, razor]
    p3.hand: [2 driftwood, starfish]
  only: [pick glass, pick crab, pick amber]
  refused: { pick whelk: p1 holds no whelk }

a pick is secret until all have picked:
  after: three seats hold three finds each
  moves: [pick glass, pick whelk]
  to_move: p3
  hidden: { p3: [p1.picked, p2.picked] }
  holds: { p1.basket: [], p2.basket: [] }

then the picks are shown, and the hands go to the next seat:
  after: a pick is secret until all have picked
  moves: [pick starfish]
  holds:
    p1.basket: [glass]
    p2.basket: [whelk]
    p3.basket: [starfish]
    p1.hand: [2 driftwood]
    p2.hand: [crab, amber]
    p3.hand: [cockle, razor]

on the second tide the hands go the other way:
  after: three seats hold three finds each
  vars: { tide: 2 }
  moves: [pick glass, pick whelk, pick starfish]
  holds: { p1.hand: [cockle, razor], p2.hand: [2 driftwood], p3.hand: [crab, amber] }

the last find washes away, and a new tide is dealt:
  after: then the picks are shown, and the hands go to the next seat
  moves: [pick driftwood, pick amber, pick cockle]
  true: [g.tide == 2, p1.points == 7, p2.points == 3, p3.points == 1, p1.hand.count == 7]

only shells that are in no necklace stay in the basket:
  pieces:
    p1.basket: [2 cockle, 2 whelk, glass]
    p1.hand: [razor, amber]
    p2.hand: [crab, amber]
  moves: [pick razor, pick crab]
  holds: { p1.basket: [cockle, whelk], p2.basket: [] }
  true: [p1.points == 11, p2.points == 5]

the most points win after the last tide:
  vars: { tide: 3, p1.points: 20, p2.points: 21 }
  pieces: { p1.hand: [2 amber], p2.hand: [2 glass] }
  moves: [pick amber, pick glass]
  winners: [p1]

a tie of all is a draw:
  options: { tides: 1 }
  pieces: { p1.hand: [2 amber], p2.hand: [2 amber] }
  moves: [pick amber, pick amber]
  winners: draw
