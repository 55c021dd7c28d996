format: 1
title: Hex
about: Join your two sides of the board with a chain of stones.
seats:
  black: { symbol: X, colour: magenta }
  white: { symbol: O }

options:
  size: { default: 11, min: 2, max: 19, help: the side of the board }

kinds: [stone]

zones:
  board: { hex: $size, seen_by: all }

actions:
  place: { args: [cell], help: put a stone on an empty cell }
