any dragon may go on an empty cell that touches one of its side's pieces:
  options: { size: 5 }
  turn: blue
  vars: { placements: 3 }
  pieces:
    action: [place3]
    blue.hand: [fire, water, thunder, ghost, rainbow]
  legal: [place fire a1, place water b2, place thunder c1, place ghost d2, place rainbow e1]
  refused: { place fire c3: touches none, place fire b4: touches none, place fire b1: own castle }

touching is orthogonal:
  after: any dragon may go on an empty cell that touches one of its side's pieces
  refused: { place fire a2: touches none }

with adjacency set to all, diagonals touch too:
  after: any dragon may go on an empty cell that touches one of its side's pieces
  options: { adjacency: all }
  legal: [place fire a2]

a dragon placed this turn counts for touching:
  after: any dragon may go on an empty cell that touches one of its side's pieces
  moves: [place fire b2]
  legal: [place water b3]
  refused: { place fire b3: holds no fire }

fire captures thunder, water fire, and thunder water:
  after: any dragon may go on an empty cell that touches one of its side's pieces
  pieces:
    board: |
      5  .  rC .  .  .
      4  .  .  .  .  .
      3  .  .  .  .  rC
      2  rF rW rT rG rR
      1  bC bG bG bG bC
         a  b  c  d  e
  legal: [place fire c2, place water a2, place thunder b2]
  refused: [place fire a2, place fire b2, place water b2, place water c2, place thunder c2, place thunder a2]

every elemental captures ghosts, rainbows and castles:
  after: fire captures thunder, water fire, and thunder water
  legal: [place fire d2, place water d2, place thunder d2, place fire e2, place water e2, place thunder e2]
  then:
    - edits: [put ghost d3 blue]
      legal: [place fire e3, place water e3, place thunder e3]

ghosts and rainbows capture nothing:
  after: fire captures thunder, water fire, and thunder water
  edits: [put ghost d3 blue]
  refused:
    [place ghost a2, place ghost b2, place ghost c2, place ghost d2, place ghost e2, place ghost e3,
     place rainbow a2, place rainbow b2, place rainbow c2, place rainbow d2, place rainbow e2, place rainbow e3]

a destroyed dragon is discarded:
  after: fire captures thunder, water fire, and thunder water
  moves: [place fire c2]
  holds: { red.discard: [thunder] }

a captured castle counts for its captor, who stands there as an ordinary dragon:
  after: fire captures thunder, water fire, and thunder water
  moves: [place fire e2, place water e3]
  holds: { blue.trophies: [castle] }
  winners: none
  then:
    - turn: red
      vars: { placements: 1 }
      pieces: { red.hand: [thunder] }
      edits: [put ghost e4 red]
      moves: [place thunder e3]
      holds: { blue.discard: [water], blue.trophies: [castle] }

a rainbow destroys the enemy dragons in its row and column, past any piece, and spares castles and its own side:
  after: any dragon may go on an empty cell that touches one of its side's pieces
  pieces:
    board: |
      .  rF .  rC .
      .  rC .  .  .
      .  rW rF .  .
      rG .  bW rT rR
      .  bC .  bC .
  moves: [place rainbow b2]
  holds:
    red.discard: [fire, water, thunder, ghost, rainbow]
    board: |
      .  .  .  rC .
      .  rC .  .  .
      .  .  rF .  .
      .  bR bW .  .
      .  bC .  bC .

a rainbow counts as one placement:
  after: any dragon may go on an empty cell that touches one of its side's pieces
  moves: [place rainbow b2]
  true: [g.placements == 2]

a rainbow acts only on being placed:
  after: a rainbow counts as one placement
  pieces: { red.hand: [fire] }
  chance: { actions: place1 place1 }
  moves: [blue: end, red: place fire b4, red: end]
  true: ['g.board.cell("b4").kind == fire']
