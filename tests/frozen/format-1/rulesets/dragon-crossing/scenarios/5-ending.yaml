the game goes on while the deck holds a card:
  options: { size: 5 }
  turn: blue
  vars: { placements: 2 }
  pieces:
    action: [place2]
    blue.hand: [4 fire]
    blue.deck: [water]
    board: |
      .  rC .  rC .
      .  .  rG .  .
      .  .  bG .  .
      .  .  .  .  .
      .  bC .  bC .
  moves: [blue: end]
  winners: none

capturing the second castle wins at once:
  after: the game goes on while the deck holds a card
  turn: blue
  vars: { placements: 3 }
  pieces: { action: [place3] }
  edits: [put ghost c5 blue]
  moves: [place fire b5, place fire d5]
  winners: [blue]
  reason: both castles

when a deck is empty after drawing, more dragons win:
  after: the game goes on while the deck holds a card
  turn: blue
  vars: { placements: 2 }
  pieces: { action: [place2] }
  moves: [place fire b2]
  winners: none
  then:
    - moves: [end]
      winners: [blue]
      reason: more dragons

more castles come before more dragons:
  after: the game goes on while the deck holds a card
  turn: blue
  pieces: { blue.deck: [] }
  edits: [move b1 red.trophies, put fire a1 blue, put fire a2 blue]
  moves: [end]
  winners: [red]
  reason: more castles

level on both counts, both sides win:
  after: the game goes on while the deck holds a card
  turn: blue
  pieces: { blue.deck: [] }
  moves: [end]
  winners: [blue, red]

with out_of_cards set to deck-and-hand, the hand must be empty too:
  after: the game goes on while the deck holds a card
  options: { out_of_cards: deck-and-hand }
  turn: blue
  pieces: { blue.deck: [], blue.hand: [fire] }
  chance: { actions: place1 place1 }
  moves: [blue: end, red: end]
  winners: none
  then:
    - moves: [place fire b2, end]
      winners: [blue]
