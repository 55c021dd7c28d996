an amazon leaps out of the back rank:
  legal: [move d1 c3, move d1 e3]
  refused: [move d1 d3]

an amazon mates on its own:
  pieces: { board: { a1: white king, a6: white amazon, e8: black king } }
  vars: { castling: [] }
  moves: [move a6 e6]
  winners: white
