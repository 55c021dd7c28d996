# A variant that was made while Warband's cards were in its YAML.
extends: warband
kinds:
  gate-ox: { cost: 3, guard: null }
  ink-newt: null
  raider: { cost: 1, attack: 2, health: 1, swift: true, picture: raider.png }
zones:
  deck: { start: { sun: { raider: 3, tin-squire: null }, moon: { ink-newt: null, gate-ox: 2 } } }
