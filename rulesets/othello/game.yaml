format: 1
title: Othello
about: Flank the other side's discs to turn them over.
seats:
  black: { symbol: X, colour: magenta }
  white: { symbol: O }

kinds: [disc]

zones:
  board:
    grid: 8
    origin: top
    seen_by: all
    start:
      black: { disc: [e4, d5] }
      white: { disc: [d4, e5] }

actions:
  place: { args: [cell], help: put a disc where it flanks some of the other side's }
  pass:  { help: miss a turn when you cannot place }

looks: { spares: 62 }
