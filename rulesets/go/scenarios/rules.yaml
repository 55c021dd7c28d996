a stone without liberties is captured:
  options: { size: 5 }
  moves: [place b1, place a1, place a2]
  holds: { board: { b1: black stone, a2: black stone } }
  refused: { place a1: no liberty, place b1: is taken }

a ko cannot be taken back at once:
  options: { size: 5 }
  moves: [place b3, place d4, place c4, place d2, place c2, place e3, place a1, place c3, place d3]
  refused: { place c3: that is a ko }
  then:
    - moves: [place a5, place b1]
      legal: [place c3]

black needs a lead of more than seven:
  options: { size: 5 }
  pieces:
    board: |
      . . X O .
      . . X O .
      . . X O .
      . . X O .
      . . X X O
  moves: [pass, pass]
  true: ["area(g, black) == 16", "area(g, white) == 9"]
  winners: white
