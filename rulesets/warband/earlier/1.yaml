# An earlier spelling of the same rules. It is kept so that the fingerprints of variants that were made on it are still known.
format: 1
title: Warband
about: Summon creatures, cast spells, and bring the other seat down from 20 life.
seats: { sun: { colour: yellow }, moon: { colour: cyan } }

# A card says what it does under an event's name. Each effect is a function in rules.rhai.
events: [summoned, death, turn_start, turn_end, friend_dies, damaged, spell_cast, cast]
abilities: { queue: first_in, order: active_first, check: check }
tokens: [burrling]

attributes:
  sort: [creature, equipment, spell, reaction]
  chosen: [nothing, anything, creature, friend, enemy]
  targets: 1

kinds:
  ditch-runner:    { cost: 2, attack: 2, health: 2, swift: true, text: Swift. }
  tin-squire:      { cost: 2, attack: 2, health: 2, shield: true, text: Arrives with a shield. }
  gate-ox:         { cost: 4, attack: 3, health: 5, guard: true, text: Guard. }
  soot-gremlin:    { cost: 2, attack: 2, health: 1, chosen: anything, summoned: deal 1,
                     text: "On arrival, 1 damage to a target." }
  drill-matron:    { cost: 3, attack: 2, health: 3, chosen: friend, summoned: buff 1 1,
                     text: "On arrival, give a friend +1/+1." }
  gust-heron:      { cost: 4, attack: 3, health: 3, chosen: enemy, summoned: send_home,
                     text: "On arrival, send an enemy home." }
  map-pedlar:      { cost: 3, attack: 2, health: 3, summoned: draw 1, text: "On arrival, draw." }
  barrow-hulk:     { cost: 5, attack: 1, health: 5,
                     text: "On arrival, +1/+0 per non-spell in your discard." }
  keg-beetle:      { cost: 3, attack: 3, health: 2, death: deal_all 2,
                     text: "On death, 2 damage to everything." }
  burr-mother:     { cost: 3, attack: 2, health: 2, death: create burrling then create burrling,
                     text: "On death, leaves two 1/1 burrlings." }
  spite-magpie:    { cost: 2, attack: 2, health: 1, death: enemy_discards,
                     text: "On death, the other seat discards." }
  dawn-sapling:    { cost: 2, attack: 0, health: 3, turn_start: grow 1 1,
                     text: "+1/+1 as your turn starts." }
  roof-slinger:    { cost: 3, attack: 2, health: 3, turn_end: deal_random 1,
                     text: "Your turn ends: 1 damage to a random enemy." }
  hedge-nurse:     { cost: 2, attack: 1, health: 3, turn_end: heal_neighbours then gain_life 1,
                     text: "Your turn ends: heal neighbours, +1 life." }
  wake-hound:      { cost: 3, attack: 2, health: 3, friend_dies: grow 1 1,
                     text: "+1/+1 when a friend dies." }
  bristle-toad:    { cost: 3, attack: 1, health: 4, guard: true, damaged: deal_random 1,
                     text: "Guard. Hurt: 1 damage to a random enemy." }
  grudge-ram:      { cost: 3, attack: 1, health: 4, damaged: grow 2 0, text: "+2/+0 when hurt." }
  ink-newt:        { cost: 2, attack: 1, health: 3, spell_cast: deal_enemy 1,
                     text: "You cast: 1 damage to the other seat." }
  pennant-boy:     { cost: 3, attack: 2, health: 3, friends_attack: 1, text: "+1/+0 for its friends." }
  hearth-cairn:    { cost: 2, attack: 1, health: 3, neighbours_health: 1, text: "+0/+1 for its neighbours." }
  rune-clerk:      { cost: 2, attack: 2, health: 2, discount: 1, text: "You pay 1 less for spells." }
  burrling:        { attack: 1, health: 1, text: A token. }

  notched-cleaver: { sort: equipment, cost: 2, attack: 2, text: Equipment. }
  barn-door:       { sort: equipment, cost: 2, health: 3, guard: true, text: Equipment that gives guard. }
  hare-boots:      { sort: equipment, cost: 1, attack: 1, swift: true, text: Equipment that gives swift. }

  hot-rivet:       { sort: spell, cost: 2, chosen: anything, cast: deal 3, text: "Spell: 3 damage to a target." }
  twin-cinders:    { sort: spell, cost: 3, chosen: creature, targets: 2, cast: deal 2,
                     text: "Spell: 2 damage each to two creatures." }
  stray-hail:      { sort: spell, cost: 2, cast: [deal_random 1, deal_random 1, deal_random 1],
                     text: "Spell: 1 damage to a random enemy, three times." }
  wax-blessing:    { sort: spell, cost: 2, chosen: creature, cast: buff 1 1 then give_shield,
                     text: "Spell: give a creature +1/+1 and a shield." }
  homeward-gale:   { sort: spell, cost: 1, chosen: creature, cast: send_home, text: "Spell: send a creature home." }
  better-wages:    { sort: spell, cost: 6, chosen: enemy, needs_slot: true, cast: take_control,
                     text: "Spell: an enemy joins you, if you have room." }
  pocket-tax:      { sort: spell, cost: 2, cast: enemy_discards then draw 1,
                     text: "Spell: the other seat discards, and you draw." }
  flat-refusal:    { sort: reaction, cost: 2, text: "Reaction: counter a spell." }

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
  hand:    { per_seat: true, seen_by: owner }
  discard: { per_seat: true, seen_by: all, draw: { as: count } }
  deck:
    per_seat: true
    seen_by: nobody
    start:
      sun: { ditch-runner: 2, tin-squire: 2, gate-ox: 1, soot-gremlin: 2, drill-matron: 2, gust-heron: 2, barrow-hulk: 1,
             keg-beetle: 1, burr-mother: 1, dawn-sapling: 1, roof-slinger: 1, hedge-nurse: 1, grudge-ram: 1,
             pennant-boy: 2, hearth-cairn: 2, notched-cleaver: 1, barn-door: 1, hare-boots: 2, twin-cinders: 1,
             wax-blessing: 1, better-wages: 1, flat-refusal: 1 }
      moon: { map-pedlar: 2, barrow-hulk: 1, keg-beetle: 2, burr-mother: 1, spite-magpie: 2, roof-slinger: 1,
              wake-hound: 2, bristle-toad: 2, ink-newt: 2, hearth-cairn: 2, rune-clerk: 2, barn-door: 1, hot-rivet: 1,
              twin-cinders: 1, stray-hail: 1, homeward-gale: 2, better-wages: 2, pocket-tax: 1, flat-refusal: 2 }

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
