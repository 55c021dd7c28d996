a mill takes a man, but not out of a mill:
  pieces: { board: { a1: white man, a4: white man, b2: black man, d2: black man, f2: black man, g7: black man } }
  moves: [place a7]
  only: [take g7]
  refused: { take d2: safe in a mill, take a1: no enemy }

three men round a corner or across the middle are no mill:
  pieces: { board: { a4: white man, a1: white man, c4: white man, e4: white man, g7: black man } }
  moves: [place d1, place d7, place f4]
  to_move: black

a man slides to the next point, and flies once only three are left:
  pieces:
    white.hand: []
    black.hand: []
    board: { a1: white man, d2: white man, c5: white man, g4: white man, g7: black man, b6: black man, e3: black man }
  refused: { move a1 a7: not next to a1 }
  then:
    - moves: [move a1 a4]
      legal: [move g7 a1]

two men lose:
  pieces:
    white.hand: []
    black.hand: []
    board: { a1: white man, a4: white man, d7: white man, g7: black man, b6: black man, e3: black man }
  moves: [move d7 a7, take e3]
  winners: white
