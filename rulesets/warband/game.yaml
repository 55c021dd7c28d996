format: 1
title: Warband
about: Summon creatures, cast spells, and bring the other seat down from 20 life.
seats: { sun: { colour: yellow }, moon: { colour: cyan } }

# A card says what it does in the sheet's column for an event. Each effect is a function in rules.rhai.
events: [summoned, death, turn_start, turn_end, friend_dies, damaged, spell_cast, cast]
abilities: { queue: first_in, order: active_first, check: check }
tokens: [burrling]

attributes:
  sort: [creature, equipment, spell, reaction]
  chosen: [nothing, anything, creature, friend, enemy]
  targets: 1

# Each row is a card. `Sun` and `Moon` say how many of it each deck has.
sheets:
  cards:
    file: warband.csv
    separator: ","
    copies: [Sun, Moon]
    keywords: Keywords
    lists: Cast
    rename: { Type: sort }

# What the rules make of two cards' types.
kinds:
  burrling:     { sort: creature }
  flat-refusal: { sort: reaction }

looks:
  type: sort
  values: [attack, health]
  text: text
  colours: { creature: green, equipment: brown, spell: blue, reaction: purple }
  groups:
    burrling: { spares: 6, text: A token. It vanishes when it leaves play. }

piece_state:
  damage:       { start: 0, min: 0 }
  extra_attack: { start: 0, show: false }
  extra_health: { start: 0, show: false }
  shielded:     { start: false, label: shield }
  is_new:       { start: false, show: false }
  has_attacked: { start: false, show: false }

# Each is a function in rules.rhai, which the rules, the screen and the bots all use.
values:
  price:          { of: kind, in: hand, label: cost }
  printed_attack: { of: kind, in: hand, label: attack }
  printed_health: { of: kind, in: hand, label: health }
  attack:         { of: piece }
  health:         { of: piece }
  ready:          { of: piece, help: it can attack now }
  guard:          { of: piece, help: attacks must aim at a creature that has it }

zones:
  field:   { per_seat: true, seen_by: all, slots: 5, draw: { hide_empty: true } }
  hand:    { per_seat: true, seen_by: owner, draw: { showing: sort } }
  discard: { per_seat: true, seen_by: all, draw: { as: count } }
  deck:
    per_seat: true
    seen_by: nobody
    start: { sun: { cards: Sun }, moon: { cards: Moon } }

vars:
  life:    { start: 20, per_seat: true }
  mana:    { start: 0, per_seat: true }
  turns:   { start: 0, per_seat: true, show: false }
  fatigue: { start: 0, per_seat: true, show: false, help: how often the seat has drawn from an empty deck }

lots:
  fate: targets

actions:
  summon:  { args: [card: kind, slot: cell, optional target], help: put a creature in an empty slot }
  equip:   { args: [card: kind, slot: cell], help: attach equipment to a friend }
  cast:    { args: [card: kind, up to 2 targets], help: cast a spell }
  attack:  { args: [slot: cell, target], help: attack an enemy or the other seat }
  end:     { help: end your turn }
  allow:   { help: let the other seat's spell happen }
  counter: { args: [card: kind], help: stop the other seat's spell }
  discard: { args: [card: kind], help: give up a card when told to }
