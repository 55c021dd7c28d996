the fastest dragon waits for the other:
  turn: p1
  pieces:
    p1.dragon: [body1, head2, wings2, tail2, paws2, legs2]
    p2.dragon: [body4, head1, wings1, tail1, paws3, legs3]
  chance: { table: fury2 }
  moves: [flip 1, take]
  to_move: p2
  true: [strength(p1) == 12, strength(p2) == 9]

a dragon that is fastest and strongest wins without a battle, since bodies count no stars:
  after: the fastest dragon waits for the other
  chance: { table: fury1 }
  moves: [flip 2]
  winners: [p1]
  true: ["score(g, p1) == 2", "score(g, p2) == 0"]

with body_stars set, the bodies count:
  after: the fastest dragon waits for the other
  options: { body_stars: true }
  chance: { table: fury1 }
  moves: [flip 2]
  true: [g.strongest == p2]

of equal dragons, the one finished earlier is the stronger:
  after: the fastest dragon waits for the other
  chance: { table: fury3 }
  moves: [flip 2]
  winners: [p1]

with strength_tie set to later, the later one is:
  after: of equal dragons, the one finished earlier is the stronger
  options: { strength_tie: later }
  winners: none
  true: [g.strongest == p2]

the strongest scores a point, challenges the fastest, and starts:
  after: the fastest dragon waits for the other
  chance: { table: fury4 }
  moves: [flip 2]
  to_move: p2
  true: [p1.points == 1, p2.points == 1]

their 14 tiles, bodies included, are shuffled face down:
  after: the strongest scores a point, challenges the fastest, and starts
  true: [g.arena.face_down.count == 14, g.arena.count(body) == 2, g.arena.of(g.kinds).is_empty]
  hidden: { p1: [arena], p2: [arena] }

a turn is two flips of different slots:
  after: the strongest scores a point, challenges the fastest, and starts
  moves: [flip 3]
  to_move: p2
  refused: { flip 3: face up already, flip 15: cannot flip }

two tiles of one part are a pair whatever their stars, and the player goes again:
  after: the strongest scores a point, challenges the fastest, and starts
  chance: { arena: body1 body4 }
  moves: [flip 3 9]
  holds: { p2.pairs: [body1, body4] }
  to_move: p2

two tiles of different parts are turned back, and the other player goes:
  after: the strongest scores a point, challenges the fastest, and starts
  chance: { arena: head1 wings1 }
  moves: [flip 3 9]
  true: [g.arena.face_down.count == 14]
  to_move: p1

the first to four pairs scores the deciding point, and wins by two to one:
  after: two tiles of different parts are turned back, and the other player goes
  chance: { arena: head2 wings2 tail1 tail2 }
  moves: [flip 3 1, flip 9 2, flip 4 5]
  winners: none
  then:
    - chance: { arena: paws2 paws3 }
      moves: [flip 6 7]
      winners: [p1]
      true: ["score(g, p1) == 2", "score(g, p2) == 1"]

a third player sits out the battle:
  players: 3
  turn: p2
  vars: { finished: [p1, p3], fastest: p1 }
  pieces:
    p1.dragon: [body1, head1, wings1, tail1, paws1, legs1, fury1]
    p2.dragon: [body2, head2, wings2, tail2, paws2, legs2]
    p3.dragon: [body3, head3, wings3, tail3, paws3, legs3, fury3]
  chance: { table: fury2, arena: head1 tail1 }
  moves: [p2: flip 1, p3: flip 1 2]
  to_move: p1
  true: [p2.dragon.count == 7]
