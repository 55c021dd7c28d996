format: 1
title: Go
about: Surround more of the board than the other seat does.
seats:
  black: { symbol: X, colour: magenta }
  white: { symbol: O }

options:
  size:
    default: 9
    help: the lines each way
    values:
      19: { zones: { board: { draw: { dots: [d4, j4, p4, d10, j10, p10, d16, j16, p16] } } } }
      13: { zones: { board: { draw: { dots: [d4, j4, g7, d10, j10] } } } }
      9:  { zones: { board: { draw: { dots: [c3, g3, e5, c7, g7] } } } }
      7:  {}
      5:  {}

kinds: [stone]

zones:
  board: { grid: $size, seen_by: all, draw: { look: points } }

vars:
  passes: { start: 0, label: passes in a row }

history:
  position: [board]

actions:
  place: { args: [point: cell], help: put a stone on an empty point }
  pass:  { help: put none; two passes in a row end the game }
