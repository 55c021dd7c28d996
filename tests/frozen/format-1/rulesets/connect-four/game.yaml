format: 1
title: Connect Four
about: Drop discs into columns to get four in a line.
seats:
  red:    { symbol: R }
  yellow: { symbol: Y }

kinds: [disc]

zones:
  board: { grid: [7, 6], seen_by: all, draw: { files: numbers } }

actions:
  drop: { args: [column: number], help: let a disc fall into a column }
