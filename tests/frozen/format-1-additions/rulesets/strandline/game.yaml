format: 1
title: Strandline
about: Pick a find in secret, pass the rest on, and fill your basket with sets before the tide turns.
seats: [p1, p2, p3, p4, p5]
players: 2..5

options:
  tides: { default: 3, min: 1, max: 5, help: the rounds that the game lasts }

# How a basket scores is `fn basket_points` in rules.rhai.
kinds:
  cockle:    { shell: true, colour: cyan, text: "10 with a whelk and a razor. Keeps until then." }
  whelk:     { shell: true, colour: cyan, text: "10 with a cockle and a razor. Keeps until then." }
  razor:     { shell: true, colour: cyan, text: "10 with a cockle and a whelk. Keeps until then." }
  glass:     { colour: green, text: "1, 4, 9 or 16 for one to four." }
  driftwood: { text: "1 each, and 5 more if nobody has more." }
  crab:      { colour: red, text: "1 for each shell in the next seat's basket." }
  starfish:  { colour: magenta, text: "1 for each other kind in your basket." }
  jellyfish: { colour: blue, text: "5 for the first. Each more stings for -3." }
  amber:     { colour: yellow, points: 3, text: "3 each." }

values:
  haul: { of: seat, help: what the basket would score if the tide ended now }
  adds: { of: kind, in: hand, help: what this find would add to your haul }

zones:
  hand:   { per_seat: true, seen_by: owner }
  picked: { per_seat: true, seen_by: owner }
  basket: { per_seat: true, seen_by: all }
  sea:
    seen_by: nobody
    draw: { as: nothing }
    start:
      cockle: 3 * $players + 2
      whelk: 3 * $players + 2
      razor: 3 * $players + 2
      glass: 4 * $players
      driftwood: 4 * $players
      crab: 2 * $players
      starfish: $players + 1
      jellyfish: 2 * $players + 1
      amber: $players + 1

vars:
  tide:   1
  points: { start: 0, per_seat: true }

actions:
  pick: { args: [find: kind], secret: true, help: keep one find from your hand }
