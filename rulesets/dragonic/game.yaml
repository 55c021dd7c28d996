format: 1
title: Dragonic
about: Remember where the tiles lie, and build a dragon from them.
seats: [p1, p2, p3, p4]
players: 2..4

options:
  order:        { values: [seats, drawn], help: whether p1 starts or lots decide }
  body_stars:   { default: false, help: whether the bodies' stars count }
  strength_tie: { values: [earlier, later], help: which of two equally strong dragons is the stronger }

kinds:
  body: { each: { stars: 1..4 }, name: "body{stars}", part: body }
  tile:
    each:
      part: [head, wings, tail, paws, legs, fury]
      stars: 1..4

zones:
  bodies: { seen_by: all, start: { body: 1 } }
  table:  { slots: 24, seen_by: nobody, start: { tile: 1 }, shuffled: true, draw: { columns: 6, until: arena } }
  arena:  { slots: 14, seen_by: nobody, draw: { columns: 7 } }
  dragon: { per_seat: true, seen_by: all }
  pairs:  { per_seat: true, seen_by: all }

vars:
  points:    { start: 0, per_seat: true }
  finished:  { type: list of seats, label: whole dragons }
  fastest:   optional seat
  strongest: optional seat

lots:
  first: seats

actions:
  choose: { args: [body: kind], help: take a free body to start your dragon }
  flip:   { args: [slot: cell], help: turn a tile face up }
  take:   { help: add the flipped tile to your dragon }
  leave:  { help: turn the flipped tile back }

looks:
  shape: tile
  size: 38
  label: "{part}"
  picture: "art/{part}.svg"
  text: []
  icons: { stars: ★ }
  colour_by: part
  colours: { body: green, head: red, wings: purple, tail: blue, paws: orange, legs: teal, fury: yellow }
