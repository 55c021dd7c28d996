format: 1
title: Waterways
about: Lay tiles into canals, and close those that carry your boats.
seats: [blue, red, green, yellow]
players: 2..4

# Edges run clockwise from the top. `turns` is how many rotations look different.
kinds:
  canal:  { edges: [water, land, water, land],   turns: 2, symbol: "│─│─" }
  bend:   { edges: [water, water, land, land],   turns: 4, symbol: "└┌┐┘" }
  fork:   { edges: [water, water, water, land],  turns: 4, symbol: "├┬┤┴" }
  basin:  { edges: [water, water, water, water], turns: 1, symbol: "┼┼┼┼" }
  spring: { edges: [water, land, land, land],    turns: 4, symbol: "╵╶╷╴" }
  boat:   { help: scores for the waterway that it lies on }

piece_state:
  rotation: [0, 1, 2, 3]

zones:
  map:   { grid: 25, many: true, seen_by: all, start: { canal: [m13] }, draw: { crop: true } }
  bag:   { seen_by: nobody, start: { canal: 5, bend: 7, fork: 2, basin: 1, spring: 9 } }
  drawn: { seen_by: all, draw: { label: tile to lay } }
  boats: { per_seat: true, seen_by: all, start: { boat: 3 } }

vars:
  points: { start: 0, per_seat: true }
  laid:   { type: optional cell, label: last tile }

actions:
  lay:    { args: [cell, rotation: [0..3]], help: "lay the drawn tile, turned so many quarters clockwise" }
  launch: { help: put a boat on the tile just laid }
  pass:   { help: keep your boats }
