format: 1
title: Tic-tac-toe
about: Get three in a line.
seats:
  x: { symbol: X, colour: red }
  o: { symbol: O, colour: blue }

kinds: [mark]

zones:
  board: { grid: 3, seen_by: all }

actions:
  place: { args: [cell], help: put your mark on an empty cell }
