format: 1
title: Breakthrough
about: Race a pawn to the far rank, capturing diagonally.
seats:
  white: { symbol: O }
  black: { symbol: X, colour: magenta }

kinds: [pawn]

zones:
  board:
    grid: 8
    seen_by: all
    start:
      white: { pawn: a1..h2 }
      black: { pawn: a7..h8 }

actions:
  move: { args: [from: cell, to: cell], help: step a pawn forward or capture with it diagonally }
