format: 1
title: Caravan
about: Build a deck of goods and helpers to buy up the oases.
seats: [p1, p2, p3, p4]
players: 2..4

options:
  days: { default: 12, min: 1, max: 100, help: the rounds that the journey lasts }

# What a card does is its function `effect_NAME` in the script.
kinds:
  salt:   { cost: 1, colour: yellow, help: 1 coin }
  spice:  { cost: 4, colour: yellow, help: "2 coins, or 3 if you have played salt" }
  camel:  { cost: 3, help: 1 coin; draw a card }
  guide:  { cost: 2, help: look at a hand; a coin for every two kinds in it }
  trader: { cost: 3, help: you may sell a card from your hand for its cost and 1 more }
  mirage: { cost: 5, help: you may play another card from your hand twice }
  bandit: { cost: 4, colour: red, help: 2 coins; each other seat gives up a card }
  guard:  { cost: 2, colour: cyan, help: 1 coin; show it to block a bandit and draw a card }
  tent:   { cost: 3, colour: green, points: 1, help: 1 point }
  oasis:  { cost: 7, colour: green, points: 5, help: 5 points }

zones:
  market:
    seen_by: all
    draw: { showing: cost }
    start: { salt: 8, spice: 10, camel: 8, guide: 6, trader: 6, mirage: 4, bandit: 6, guard: 6, tent: 12, oasis: 8 }
  hand:    { per_seat: true, seen_by: owner }
  played:  { per_seat: true, seen_by: all }
  deck:    { per_seat: true, seen_by: nobody, start: { salt: 6, camel: 1, tent: 2 } }
  discard: { per_seat: true, seen_by: all, draw: { as: count } }

vars:
  day:   1
  coins: 0

actions:
  play:   { args: [card: kind], help: play a card from your hand }
  buy:    { args: [card: optional kind, second: optional kind], help: "buy up to two cards, and end your turn" }
  visit:  { args: [seat], help: choose whose hand your guide looks at }
  sell:   { args: [card: optional kind], help: "return a card to the market, or none" }
  double: { args: [card: optional kind], help: "choose the card that your mirage plays twice, or none" }
  give:   { args: [card: kind], help: discard a card to the bandit }
  block:  { help: show a guard to the bandit }
