the higher die starts, with both:
  deal: { die: [3, 3, 2, 5] }
  to_move: black
  legal: [move 12 5, move 1 2]
  refused: { move 1 5: white holds point 6, move 12 4: no 4 to play, move 6 2: no checker on 6, pass: must be }

a checker that is hit must enter first:
  deal: { die: [2, 1] }
  pieces: { points: { 8: 2 white checker, 6: black checker, 12: 2 black checker } }
  chance: { die: [4, 3] }
  moves: [move 8 2, move 8 1]
  only: [move bar 4, move bar 3]
  refused: { move 12 4: enter from the bar }

both dice must be played if they can be:
  deal: { die: [6, 1] }
  pieces: { points: { 24: white checker, 8: white checker, 18: 2 black checker, 17: 2 black checker, 1: 2 black checker } }
  only: [move 8 6, move 24 1]
  refused: { move 8 1: both dice can be played }

of two dice that cannot both be played, the larger must be:
  deal: { die: [6, 1] }
  pieces: { points: { 24: white checker, 17: 2 black checker } }
  only: [move 24 6]
  refused: { move 24 1: must be the larger }

a high die bears off only the furthest checker:
  deal: { die: [6, 5] }
  pieces: { points: { 4: white checker, 2: white checker, 3: black checker } }
  refused: { move 2 6: further back }
  then:
    - moves: [move 4 6, move 2 5]
      winners: white
      true: ["score(g, white) == 3"]
