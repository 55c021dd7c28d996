format: 1
title: Crownwright
about: Gather gems and make jewellery, each piece of which makes the next one cheaper.
seats: [p1, p2, p3, p4]
players: 2..4

options:
  goal: { default: 16, min: 1, max: 40, help: the fame that ends the game }
  days: { default: 30, min: 1, max: 60, help: the rounds after which it ends anyway }

kinds:
  ruby:  { gem: true, colour: red }
  jade:  { gem: true, colour: green }
  lapis: { gem: true, colour: blue }
  topaz: { gem: true, colour: yellow }
  pearl: { help: pays for any gem }

  pin:
    name: "{stone}-pin"
    tier: 1
    fame: 0
    each:
      stone:
        ruby:  { cost: { jade: 2, lapis: 1 }, saves: { ruby: 1 } }
        jade:  { cost: { lapis: 2, topaz: 1 }, saves: { jade: 1 } }
        lapis: { cost: { topaz: 2, ruby: 1 }, saves: { lapis: 1 } }
        topaz: { cost: { ruby: 2, jade: 1 }, saves: { topaz: 1 } }
  ring:
    name: "{stone}-ring"
    tier: 1
    fame: 1
    each:
      stone:
        ruby:  { cost: { topaz: 3, lapis: 1 }, saves: { ruby: 1 } }
        jade:  { cost: { ruby: 3, topaz: 1 }, saves: { jade: 1 } }
        lapis: { cost: { jade: 3, ruby: 1 }, saves: { lapis: 1 } }
        topaz: { cost: { lapis: 3, jade: 1 }, saves: { topaz: 1 } }
  chain:
    name: "{stone}-chain"
    tier: 2
    fame: 1
    each:
      stone:
        ruby:  { cost: { jade: 3, topaz: 3 }, saves: { ruby: 2 } }
        jade:  { cost: { lapis: 3, ruby: 3 }, saves: { jade: 2 } }
        lapis: { cost: { topaz: 3, jade: 3 }, saves: { lapis: 2 } }
        topaz: { cost: { ruby: 3, lapis: 3 }, saves: { topaz: 2 } }
  cup:
    name: "{stone}-cup"
    tier: 2
    fame: 3
    each:
      stone:
        ruby:  { cost: { lapis: 4, ruby: 3 }, saves: { ruby: 1 } }
        jade:  { cost: { topaz: 4, jade: 3 }, saves: { jade: 1 } }
        lapis: { cost: { ruby: 4, lapis: 3 }, saves: { lapis: 1 } }
        topaz: { cost: { jade: 4, topaz: 3 }, saves: { topaz: 1 } }
  crown:
    name: "{stone}-crown"
    tier: 3
    fame: 7
    each:
      stone:
        ruby:  { cost: { ruby: 6, jade: 3, topaz: 2 } }
        jade:  { cost: { jade: 6, lapis: 3, ruby: 2 } }
        lapis: { cost: { lapis: 6, topaz: 3, jade: 2 } }
        topaz: { cost: { topaz: 6, ruby: 3, lapis: 2 } }

# Each is a function in rules.rhai, which the rules, the screen and the bots all use.
values:
  renown: { of: seat, label: fame }
  saving: { of: seat, label: saves }
  price:  { of: kind, in: [market, reserve], help: the cost after your savings }

zones:
  bank:
    seen_by: all
    start: { ruby: $players + 3, jade: $players + 3, lapis: $players + 3, topaz: $players + 3, pearl: $players + 1 }
  market:  { seen_by: all, draw: { showing: [fame, saves] } }
  deck1:   { seen_by: nobody, draw: { as: nothing }, start: { pin: $players + 1, ring: $players } }
  deck2:   { seen_by: nobody, draw: { as: nothing }, start: { chain: 2, cup: 2 } }
  deck3:   { seen_by: nobody, draw: { as: nothing }, start: { crown: 2 } }
  purse:   { per_seat: true, seen_by: all }
  made:    { per_seat: true, seen_by: all, draw: { as: nothing } }
  reserve: { per_seat: true, seen_by: owner, draw: { showing: [fame, saves] } }

vars:
  day: 1

actions:
  take:    { args: [1 to 3 kinds], help: "take up to three different gems, or two alike" }
  make:    { args: [card: kind], help: pay for a card in the market or in your reserve }
  reserve: { args: [card: kind], help: "keep a card of the market for yourself, and take a pearl" }
  sketch:  { args: [tier: [1, 2, 3]], help: "reserve a card from a deck, unseen by the others, and take a pearl" }
  pass:    { help: do nothing }
  return:  { args: [1 to 3 kinds], help: give back what your purse cannot hold }

looks:
  colour_by: stone
  colours: { ruby: red, jade: green, lapis: blue, topaz: yellow }
  groups:
    gems: { kinds: [ruby, jade, lapis, topaz, pearl], shape: token }
