format: 1
title: Fences
about: Race your pawn across the board, and fence the other one off.
seats:
  south: { symbol: ♙ }
  north: { symbol: ♟ }

kinds:
  pawn:  { symbol: P }
  fence: {}

zones:
  board:
    grid: 9
    seen_by: all
    regions: { anchors: a1..h8 }                # the cells with a post at their upper right
    start:
      south: { pawn: e1 }
      north: { pawn: e9 }
    draw: { glyphs: { pawn: [♙, ♟] } }
  grooves: { edges_of: board, seen_by: all }
  posts:   { corners_of: board, seen_by: all }

vars:
  fences: { start: 10, per_seat: true }

actions:
  move:  { args: [cell], help: step your pawn or jump the other }
  fence: { args: [cell, way: [across, along]], help: put a fence on the upper right corner of a cell }
