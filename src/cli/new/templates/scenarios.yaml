# `rulebox test` runs these. Each is named as a rule, sets up a position, makes moves, and says what must be so.

a taken cell is refused:
  moves: [place c3]
  to_move: black
  legal: [place c4]
  refused: { place c3: is taken }

four in a line win:
  pieces:
    board: |
      . . . . .
      . . . . .
      . X X X .
      . O O O .
      . . . . .
  moves: [place e2]
  winners: [white]
