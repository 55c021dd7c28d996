format: 1
title: Reversi, cell by cell
about: Flank and turn discs, with loops where the manual has sets.
seats: [black, white]
kinds: [disc]
zones:
  board: { grid: 8, seen_by: all, start: { black: { disc: [e4, d5] }, white: { disc: [d4, e5] } } }
vars:
  passes: 0
actions:
  place: { args: [cell] }
  pass: {}
