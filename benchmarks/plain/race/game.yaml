format: 1
title: Pawn race
about: Roll a die and race three pawns home, sending rivals back.
seats: [p1, p2, p3]
kinds: [pawn]
zones:
  track: { slots: 24, seen_by: all }
  yard:  { per_seat: true, seen_by: all, start: { pawn: 3 } }
  home:  { per_seat: true, seen_by: all }
vars:
  pips: 0
dice:
  die: 6
actions:
  enter: {}
  move:  { args: [from: cell] }
  wait:  {}
