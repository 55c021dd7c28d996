a dragon short of the enemy's home rank wins nothing:
  options: { size: 5 }
  turn: blue
  vars: { placements: 3 }
  pieces:
    action: [place3]
    blue.hand: [fire, ghost, ghost]
    board: { b1: blue castle, b5: red castle, c3: blue water, a4: blue water }
  moves: [place ghost c4]
  winners: none

any dragon on the enemy's home rank wins at once:
  after: a dragon short of the enemy's home rank wins nothing
  moves: [place ghost c5]
  winners: [blue]
  reason: home rank

capturing the last castle comes first:
  after: a dragon short of the enemy's home rank wins nothing
  moves: [place ghost b4, place fire b5]
  winners: [blue]
  reason: both castles
