format: 1
title: Dragon Crossing
about: Spread dragons across the board to capture both castles.
seats: [blue, red]

options:
  size:
    values: [7, 5, 9]
    aliases: { small: 5, medium: 7, large: 9 }
    help: the side of the board
  castles:
    help: where the castles stand on the home ranks
    values:
      inset: {}
      corners:
        zones:
          board:
            start:
              blue: { castle: [[1, 1], [-1, 1]] }
              red:  { castle: [[1, -1], [-1, -1]] }
  adjacency:    { values: [orthogonal, all], help: whether diagonal cells touch too }
  recall:       { values: [own, any], help: whose dragons may be recalled }
  out_of_cards: { values: [deck, deck-and-hand], help: what must be empty for the game to end }

kinds:
  fire:    { symbol: F, elemental: true, beats: [thunder], help: "captures thunder, ghosts, rainbows and castles" }
  water:   { symbol: W, elemental: true, beats: [fire], help: "captures fire, ghosts, rainbows and castles" }
  thunder: { symbol: T, elemental: true, beats: [water], help: "captures water, ghosts, rainbows and castles" }
  ghost:   { symbol: G, free: true, help: does not count as a placement }
  rainbow: { symbol: R, help: destroys the enemy dragons in its row and column }
  castle:  { symbol: C, help: capture both of the enemy's to win }
  place1:  { places: 1 }
  place2:  { places: 2 }
  place3:  { places: 3 }
  recall2: { recalls: 2 }

zones:
  board:
    grid: $size
    touching: $adjacency
    seen_by: all
    start: # [file, rank]; a negative number counts from the far edge
      blue: { castle: [[2, 1], [-2, 1]] }
      red:  { castle: [[2, -1], [-2, -1]] }
  hand: { per_seat: true, seen_by: owner }
  deck:
    per_seat: true
    seen_by: nobody
    start: { fire: 13, water: 13, thunder: 13, ghost: 4, rainbow: 2 }
  pick:     { per_seat: true, seen_by: owner, help: the dragon picked for the duel }
  duelled:  { per_seat: true, seen_by: all, draw: { label: duel }, help: the dragons shown in the duel }
  trophies: { per_seat: true, seen_by: all, help: captured castles }
  discard:  { per_seat: true, seen_by: all, draw: { label: losses } }
  actions:
    seen_by: nobody
    start: { place1: 6, place2: 4, place3: 2, recall2: 2 }
    draw: { as: nothing }
  action: { seen_by: all, draw: { label: action card } }

vars:
  placements: { start: 0, show: false }
  recalls:    { start: 0, show: false }

lots:
  first: seats

actions:
  duel:   { args: [kind], secret: true, help: pick the dragon that fights for the first turn }
  place:  { args: [kind, cell], help: put a dragon from your hand next to one of your pieces }
  recall: { args: [cell], help: take a dragon from the board back to the hand }
  end:    { help: end your turn and draw }

# The dragons stand on the board, so they are tiles.
looks:
  shape: tile
  size: 32
  picture: "art/{name}.svg"
  text: []
  groups:
    fire:    { colour: orange, text: "Captures {beats}." }
    water:   { colour: cyan, text: "Captures {beats}." }
    thunder: { colour: yellow, text: "Captures {beats}." }
    ghost:   { colour: grey, text: Free to place. }
    rainbow: { colour: pink, text: Clears its row and column. }
    castle:  { colour: brown, back: { label: Castle } }
    actions:
      kinds: [place1, place2, place3, recall2]
      shape: card
      size: mini
      colour: teal
      back: { label: Action, colour: teal }
    placing: { kinds: [place1, place2, place3], label: "Place {places}", sign: "{places}", values: [],
               text: "Place up to {places} of your dragons, and any ghosts." }
    recall2: { label: "Recall {recalls}", sign: "{recalls}", values: [], text: "Take up to {recalls} of your dragons back." }
