each part has four tiles, of one to four stars, which lie face down in 24 slots:
  true:
    - g.table.face_down.count == 24
    - g.table.count(tile.part("head")) == 4
    - g.table.stars == 6 * (1 + 2 + 3 + 4)
    - fury3.stars == 3
  hidden: { p1: [table], p2: [table] }

each player picks a free body, in seat order:
  players: 3
  moves: [p1: choose body3, p2: choose body1]
  to_move: p3
  only: [choose body2, choose body4]
  refused: { choose body3: is taken, choose head1: is no body }

the other bodies are put away, and p1 starts:
  moves: [choose body1, choose body2]
  holds: { bodies: [], p1.dragon: [body1], p2.dragon: [body2] }
  to_move: p1

with order set to drawn, lots decide who starts, and play still goes round in seat order:
  players: 3
  options: { order: drawn }
  chance: { first: p3 }
  moves: [choose body1, choose body2, choose body3]
  to_move: p3
  then:
    - moves: [flip 1, take]
      to_move: p1

a part that the player lacks is shown, to be taken or left:
  after: the other bodies are put away, and p1 starts
  chance: { table: head2 }
  moves: [flip 5]
  only: [take, leave]
  true: [g.table.cell(5).is_face_up]

a tile that is taken joins the dragon, and the other slots keep their numbers:
  after: a part that the player lacks is shown, to be taken or left
  moves: [take]
  holds: { p1.dragon: [body1, head2] }
  to_move: p2
  legal: [flip 4, flip 6, flip 24]
  refused: { flip 5: is empty }

a tile that is left is turned back in the same slot:
  after: a part that the player lacks is shown, to be taken or left
  moves: [leave]
  to_move: p2
  true: [g.table.cell(5).kind == head2, g.table.face_up.is_empty]

a part that the player has is turned back with no further move:
  after: a tile that is taken joins the dragon, and the other slots keep their numbers
  chance: { table: tail1 head4 }
  moves: [p2: flip 1, p2: take, p1: flip 2]
  to_move: p2
  holds: { p1.dragon: [body1, head2] }

a tile turned back is shown with that move, and must then be remembered:
  after: a part that the player has is turned back with no further move
  moves: [flip 3]
  hidden: { p1: [table.2], p2: [table.2] }

the first whole dragon is the fastest, and scores a point:
  players: 3
  turn: p1
  pieces:
    p1.dragon: [body1, head1, wings1, tail1, paws1, legs1]
    p2.dragon: [body2]
  chance: { table: fury1 }
  moves: [flip 1, take]
  true: [g.fastest == p1, p1.points == 1]

a player with a whole dragon sits out:
  after: the first whole dragon is the fastest, and scores a point
  moves: [p2: flip 2, p2: leave, p3: flip 2, p3: leave]
  to_move: p2

the last player assembling takes a needed tile as it is flipped:
  after: the first whole dragon is the fastest, and scores a point
  players: 2
  chance: { table: head3 }
  moves: [p2: flip 2]
  holds: { p2.dragon: [body2, head3] }
  refused: [take, leave]
  to_move: p2
