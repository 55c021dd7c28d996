format: 1
title: Battleships
about: Hide a fleet, and find the other one shot by shot.
seats: [blue, red]

# A ship is one piece for each cell that it covers.
kinds:
  carrier:    { symbol: A, length: 5 }
  battleship: { symbol: B, length: 4 }
  cruiser:    { symbol: C, length: 3 }
  submarine:  { symbol: S, length: 3 }
  destroyer:  { symbol: D, length: 2 }
  hit:        { symbol: X, colour: red }
  miss:       { symbol: o, colour: grey }

zones:
  sea:   { per_seat: true, grid: 10, origin: top, seen_by: owner, screened: true, help: the seat's own fleet }
  shots: { per_seat: true, grid: 10, origin: top, seen_by: all, help: where the seat has fired }
  dock:
    per_seat: true
    seen_by: all
    start: { carrier: 5, battleship: 4, cruiser: 3, submarine: 3, destroyer: 2 }
    draw: { as: nothing }

actions:
  moor: { args: [cell, heading: [across, down]], secret: true, help: lay the next ship from that cell }
  fire: { args: [cell], help: shoot at a cell of the other sea }
