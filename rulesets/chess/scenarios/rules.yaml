a pinned piece stays on its line:
  pieces: { board: { e1: white king, e2: white rook, e8: black rook, a8: black king } }
  vars: { castling: [] }
  legal: [move e2 e8, move e2 e5]
  refused: { move e2 d2: pinned to its king, move e2 f3: cannot move like that, move a8 a7: has no piece on a8 }

a check must be answered:
  moves: [move e2 e4, move f7 f6, move d1 h5]
  only: [move g7 g6]
  refused: { move a7 a6: leaves the king in check, move e8 f7: would be in check on f7 }

the king castles with a rook that has not moved, and not through check:
  pieces: { board: { e1: white king, a1: white rook, h1: white rook, d8: black rook, e8: black king } }
  vars: { castling: [a1, h1] }
  legal: [move e1 g1]
  refused: { move e1 c1: through or into check }
  then:
    - moves: [move h1 h2, move d8 d7, move h2 h1, move d7 d8]
      refused: { move e1 g1: has moved }

en passant is open for one move:
  moves: [move e2 e4, move a7 a6, move e4 e5, move d7 d5]
  legal: [move e5 d6]
  then:
    - moves: [move h2 h3, move h7 h6]
      refused: [move e5 d6]

a pawn on the far rank must be promoted:
  pieces: { board: { a1: white king, e7: white pawn, h5: black king } }
  vars: { castling: [] }
  legal: [move e7 e8 queen, move e7 e8 knight]
  refused: { move e7 e8: say what the pawn becomes }
  then:
    - moves: [move e7 e8 knight]
      winners: draw
      reason: too few pieces

checkmate ends the game:
  moves: [move f2 f3, move e7 e5, move g2 g4, move d8 h4]
  winners: black
  reason: checkmate

the fifth time that a position arises is a draw:
  moves: [move g1 f3, move g8 f6, move f3 g1, move f6 g8, move g1 f3, move g8 f6, move f3 g1, move f6 g8,
          move g1 f3, move g8 f6, move f3 g1, move f6 g8, move g1 f3, move g8 f6, move f3 g1]
  winners: none
  then:
    - moves: [move f6 g8]
      winners: draw
      reason: fifth time
