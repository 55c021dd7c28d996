a capture must be made:
  moves: [move c3 d4, move f6 e5]
  only: [move d4 f6]
  refused: { move a3 b4: "must capture, from d4" }

a piece that can jump again must:
  pieces: { board: { a1: black man, g1: black man, b2: white man, d4: white man, h8: white man } }
  moves: [move a1 c3]
  to_move: black
  only: [move c3 e5]
  refused: { move g1 h2: must jump again }

a man never moves back:
  pieces: { board: { d4: black man, c3: white man } }
  only: [move d4 c5, move d4 e5]
  refused: { move d4 b2: cannot move like that }

crowning ends the turn:
  pieces: { board: { b6: black man, c7: white man, e7: white man } }
  moves: [move b6 d8]
  to_move: white
  holds: { board: { d8: black king, e7: white man } }

a seat with no move loses:
  pieces: { board: { a1: black man, b2: white man } }
  moves: [move a1 c3]
  winners: black
