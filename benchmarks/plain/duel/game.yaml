format: 1
title: Creature duel
about: Summon and attack, offering every kind and then narrowing.
seats: [p1, p2]
kinds:
  beast:
    name: "{size}-{sort}"
    each:
      size:
        tiny:  { cost: 1, attack: 1, health: 1 }
        small: { cost: 2, attack: 2, health: 2 }
        big:   { cost: 4, attack: 3, health: 4 }
        huge:  { cost: 6, attack: 5, health: 6 }
      sort:
        wolf: {}
        boar: {}
        ox:   { guard: true }
        ram:  { guard: true }
        hawk: { swift: true }
        hare: { swift: true }
  spark: { spell: true, cost: 1, attack: 1 }
  bolt:  { spell: true, cost: 2, attack: 3 }
  blaze: { spell: true, cost: 5, attack: 6 }
piece_state:
  damage: { start: 0, min: 0, max: 15 }
  tired: false
zones:
  field:   { per_seat: true, seen_by: all, slots: 5 }
  hand:    { per_seat: true, seen_by: owner }
  deck:    { per_seat: true, seen_by: nobody, start: { beast: 1, spark: 2, bolt: 2, blaze: 2 } }
  discard: { per_seat: true, seen_by: all }
vars:
  life:  { start: 20, per_seat: true }
  mana:  { start: 1, per_seat: true }
  round: 1
actions:
  summon: { args: [card: kind, slot: cell] }
  cast:   { args: [card: kind, victim: cell] }
  fight:  { args: [slot: cell, victim: cell] }
  strike: { args: [slot: cell] }
  end: {}
