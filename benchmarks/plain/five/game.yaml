format: 1
title: Five in a row
about: Get five in a line on a board of more than 64 cells, found by coordinates.
seats: [black, white]
kinds: [stone]
zones:
  board: { grid: 11, seen_by: all }
actions:
  place: { args: [cell] }
