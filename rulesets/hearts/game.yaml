format: 1
title: Hearts
about: Avoid hearts and the queen of spades, or take them all.
seats: [north, east, south, west]

# Hands are sorted in this order, and a later card of a suit beats an earlier one.
kinds:
  card:
    name: "{rank}{suit}"
    each:
      suit:
        c: { colour: green }
        d: { colour: yellow }
        s: { colour: cyan }
        h: { colour: red, points: 1 }
      rank: [2..9, t, j, q, k, a]
  qs: { points: 13 }

zones:
  deck:    { seen_by: nobody, start: { card: 1 } }
  hand:    { per_seat: true, seen_by: owner }
  passing: { per_seat: true, seen_by: owner }
  played:  { per_seat: true, seen_by: all, draw: { label: trick, together: true } }
  taken:   { per_seat: true, seen_by: all, draw: { as: nothing } }

vars:
  points: { start: 0, per_seat: true }
  led:    optional kind
  trick:  { type: kinds, show: false }
  tricks: { start: 0, label: tricks played }
  broken: { start: false, label: hearts broken }
  lacks:  { type: kinds, per_seat: true, show: false, help: the cards that a seat's play shows it not to hold }
  gave:   { type: list of kinds, per_seat: true, show: false, seen_by: owner, help: the cards that it passed }

lots:
  direction: [none, left, across, right]

actions:
  pass: { args: [card: kind], secret: true, help: choose a card to pass }
  play: { args: [card: kind], help: play a card to the trick }

looks:
  type: suit
  values: [points]
  text: []
  groups:
    c: { type: none, label: "{rank}♣" }
    d: { type: none, label: "{rank}♦" }
    s: { type: none, label: "{rank}♠" }
    h: { type: none, label: "{rank}♥" }
