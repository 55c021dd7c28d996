format: 1
title: Pig
about: Roll for more points, or hold before a 1 takes them.
seats: [p1, p2]

options:
  goal: { default: 100, min: 1, help: the points that win }

vars:
  bank:  { start: 0, per_seat: true }
  total: { start: 0, label: this turn }

dice:
  die: 6

actions:
  roll: { help: "throw the die: a 1 loses this turn's points" }
  hold: { help: bank this turn's points and pass the die }
