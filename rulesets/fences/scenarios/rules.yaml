a fence blocks two cells, and no other may overlap or cross it:
  moves: [fence e8 across]
  legal: [move d9, fence g8 across, fence d8 along]
  refused:
    move e8: a fence is in the way
    fence d8 across: overlap
    fence e8 along: cross
    fence i1 along: stick out

a pawn jumps the other, or goes round it where a fence is behind:
  pieces: { board: { e4: south pawn, e5: north pawn } }
  legal: [move e6]
  refused: { move e5: the other pawn, move d5: cannot reach }
  then:
    - moves: [fence e5 across, fence e4 along]
      legal: [move d5]
      refused: [move e6, move f5]

no fence may shut a pawn in:
  moves: [fence d1 along, fence f1 along]
  refused: { fence e1 across: shuts a pawn in, fence e2 across: shuts a pawn in }

the far rank wins:
  pieces: { board: { a8: south pawn, e5: north pawn } }
  moves: [move a9]
  winners: south
