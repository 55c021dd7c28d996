format: 1
title: Draughts
about: Jump the other seat's pieces until it cannot move.
seats:
  black: { symbol: X, colour: magenta }
  white: { symbol: O }

kinds:
  man:  {}
  king: { symbol: ♛ }

zones:
  board:
    grid: 8
    seen_by: all
    patterns:
      man:  { step: [up_left, up_right] }
      king: { step: diagonals }
    start:
      black: { man: [a1, c1, e1, g1, b2, d2, f2, h2, a3, c3, e3, g3] }
      white: { man: [b6, d6, f6, h6, a7, c7, e7, g7, b8, d8, f8, h8] }
    draw: { look: chequered }

vars:
  jumping: { type: optional cell, label: jumping on from }
  quiet_moves: { start: 0, show: false }

actions:
  move: { args: [from: cell, to: cell], help: step diagonally or make one jump }
