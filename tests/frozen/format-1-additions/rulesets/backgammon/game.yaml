format: 1
title: Backgammon
about: Race your fifteen checkers home and bear them off.
seats:
  white: { symbol: O }
  black: { symbol: X, colour: magenta }

kinds: [checker]

zones:
  points:
    slots: 24
    many: true
    seen_by: all
    forward: { white: left, black: right }      # white moves down the numbers
    regions:
      home: { white: 1..6, black: 19..24 }
    start:
      white: { checker: { 24: 2, 13: 5, 8: 3, 6: 5 } }
      black: { checker: { 1: 2, 12: 5, 17: 3, 19: 5 } }
    draw:
      look: triangles
      layout:
        - 13 14 15 16 17 18 white.bar.bar 19 20 21 22 23 24
        - 12 11 10  9  8  7 black.bar.bar  6  5  4  3  2  1
  bar: { cells: [bar], many: true, per_seat: true, seen_by: all }
  borne_off: { per_seat: true, seen_by: all, draw: { as: count } }

vars:
  dice: { type: list of numbers, label: to play }

dice:
  die: 6

actions:
  move: { args: [from: cell, die: number], help: move one checker by one die }
  pass: { help: give up the turn when no die can be played }
