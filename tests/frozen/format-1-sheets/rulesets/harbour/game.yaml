format: 1
title: Harbour
seats: [blue, red]
options:
  edition: { values: { excel: {}, open: { sheets: { cards: { file: harbour.ods } } } } }
sheets:
  cards: { file: harbour.xlsx, tab: Cards, header: 3, name: Name, copies: Count, rename: { Type: sort }, ignore: Text }
  crew: { file: crew.txt, separator: ";", copies: [Blue, Red], keywords: Traits, lists: Tows, blanks: [X] }
attributes: { tows: kinds }
kinds:
  lock-gate: { cost: 4 }
zones:
  deck: { seen_by: nobody, start: { cards: 2 } }
  hand: { per_seat: true, seen_by: owner, start: { blue: { crew: Blue }, red: { crew: Red } } }
  quay: { per_seat: true, seen_by: all }
actions:
  play: { args: [kind] }
looks:
  size: [63.5, 88.9]
  label: "{label}"
  cost: cost
  type: sort
  values: []
  text: [text, "Pay {cost} [coin]."]
  picture: "art/{name}.svg"
  sign: "{cost}"
  colour: grey
  colour_by: sort
  colours: { vessel: "#36c" }
  icons: { coin: ● }
  cell: 30
  back: { label: Harbour, colour: teal, picture: art/tug-boat.svg }
  groups:
    hands: { kinds: crew, shape: token, spares: 1 }
