each necklace scores 10, and loose shells nothing:
  pieces: { p1.basket: [3 cockle, 2 whelk, 2 razor], p2.basket: [2 cockle, whelk] }
  true: ["haul(g, p1) == 20", "haul(g, p2) == 0"]

glass scores 1, 4, 9 or 16, and a fifth adds nothing:
  players: 5
  pieces: { p1.basket: [glass], p2.basket: [2 glass], p3.basket: [3 glass], p4.basket: [4 glass], p5.basket: [5 glass] }
  true: ["haul(g, p1) == 1", "haul(g, p2) == 4", "haul(g, p3) == 9", "haul(g, p4) == 16", "haul(g, p5) == 16"]

all who have the most driftwood score 5 more:
  players: 3
  pieces: { p1.basket: [2 driftwood], p2.basket: [driftwood], p3.basket: [2 driftwood] }
  true: ["haul(g, p1) == 7", "haul(g, p2) == 1", "haul(g, p3) == 7"]

no driftwood is never the most:
  true: ["haul(g, p1) == 0"]

a crab counts the next seat's shells, whichever way the hands go:
  players: 3
  vars: { tide: 2 }
  pieces: { p1.basket: [2 crab, razor], p2.basket: [2 cockle, whelk, glass], p3.basket: [crab] }
  true: ["haul(g, p1) == 6", "haul(g, p3) == 1"]

a starfish counts the other kinds in its basket:
  pieces: { p1.basket: [2 starfish, 2 cockle, whelk, crab] }
  true: ["haul(g, p1) == 6"]

the first jellyfish scores 5, and each more takes 3 off:
  pieces: { p1.basket: [jellyfish], p2.basket: [3 jellyfish] }
  true: ["haul(g, p1) == 5", "haul(g, p2) == -1"]

amber scores 3 each:
  pieces: { p1.basket: [2 amber] }
  true: ["haul(g, p1) == 6"]

a find shows what it would add:
  pieces: { p1.basket: [cockle, whelk, 2 glass] }
  true: ["adds(g, razor) == 10", "adds(g, cockle) == 0", "adds(g, glass) == 5"]
