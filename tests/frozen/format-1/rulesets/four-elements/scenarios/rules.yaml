each deck has ten of each of four elements:
  deal: { blue.deck: fire water thunder earth }
  holds: { blue.deck: { fire: 9, water: 9, thunder: 9, earth: 9, ghost: 4, rainbow: 2 } }

each element captures the next in the circle, and leaves its opposite alone:
  turn: blue
  vars: { placements: 1 }
  pieces:
    action: [place1]
    blue.hand: [fire, earth, thunder, water]
    board: { a1: red fire, c1: red earth, e1: red thunder, g1: red water, b1: blue castle, f1: blue castle }
  legal: [place fire c1, place earth e1, place thunder g1, place water a1]
  refused: [place fire e1, place thunder a1, place earth g1, place water c1]

opposite elements tie in the duel:
  deal: { blue.deck: fire earth ghost ghost, red.deck: thunder water ghost ghost }
  moves: [duel fire, duel thunder]
  only: [duel earth]
