format: 1
title: Nine Men's Morris
about: Line up three men to take one of the other seat's.
seats:
  white: { symbol: O }
  black: { symbol: X, colour: magenta }

kinds: [man]

zones:
  board:
    seen_by: all
    cells: {
      a7: [1, 7], d7: [4, 7], g7: [7, 7],
      b6: [2, 6], d6: [4, 6], f6: [6, 6],
      c5: [3, 5], d5: [4, 5], e5: [5, 5],
      a4: [1, 4], b4: [2, 4], c4: [3, 4], e4: [5, 4], f4: [6, 4], g4: [7, 4],
      c3: [3, 3], d3: [4, 3], e3: [5, 3],
      b2: [2, 2], d2: [4, 2], f2: [6, 2],
      a1: [1, 1], d1: [4, 1], g1: [7, 1] }
    links:
      lines: [
        [a7, d7, g7], [b6, d6, f6], [c5, d5, e5], [a4, b4, c4], [e4, f4, g4], [c3, d3, e3], [b2, d2, f2], [a1, d1, g1],
        [a1, a4, a7], [b2, b4, b6], [c3, c4, c5], [d1, d2, d3], [d5, d6, d7], [e3, e4, e5], [f2, f4, f6], [g1, g4, g7] ]
    two_way: [lines]
    draw: { look: points }
  hand: { per_seat: true, seen_by: all, start: { man: 9 }, draw: { as: count } }

vars:
  quiet_moves: { start: 0, show: false }

history:
  position: [board, hand, turn]

actions:
  place: { args: [point: cell], help: put a man on an empty point }
  move:  { args: [from: cell, to: cell], help: slide a man along a line to the next point }
  take:  { args: [point: cell], help: remove an enemy man after closing a mill }
