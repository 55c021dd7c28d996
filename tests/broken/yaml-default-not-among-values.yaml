script: sound/rules.rhai
title: Skirmish
seats: [blue, red]
options:
  size: { default: 5, values: [3, 4] }
kinds:
  knight: { symbol: N, strength: 2, beats: [archer] }
  archer: { symbol: A, strength: 1, beats: [knight] }
zones:
  board: { grid: $size, seen_by: all }
  deck: { seen_by: nobody, start: { knight: 12, archer: 12 } }
  hand: { per_seat: true, seen_by: owner }
vars:
  points: { start: 0, per_seat: true }
  phase: [early, late]
actions:
  place: { args: [kind, cell], help: put a card on the board }
