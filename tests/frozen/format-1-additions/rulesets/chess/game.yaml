format: 1
title: Chess
about: Checkmate the other king.
seats:
  white: {}
  black: { colour: magenta }

kinds:
  king:   { symbol: K }
  queen:  { symbol: Q, worth: 9 }
  rook:   { symbol: R, worth: 5 }
  bishop: { symbol: B, worth: 3 }
  knight: { symbol: N, worth: 3 }
  pawn:   { symbol: P, worth: 1 }

zones:
  board:
    grid: 8
    seen_by: all
    patterns:
      king:   { step: directions }
      queen:  { slide: directions }
      rook:   { slide: orthogonals }
      bishop: { slide: diagonals }
      knight: { leap: [1, 2] }
      pawn:   { step: [up_left, up_right] }     # how it captures
    regions:
      throne:  { white: e1, black: e8 }
      corners: { white: [a1, h1], black: [a8, h8] }
    start:
      white: { king: e1, queen: d1, rook: [a1, h1], bishop: [c1, f1], knight: [b1, g1], pawn: a2..h2 }
      black: { king: e8, queen: d8, rook: [a8, h8], bishop: [c8, f8], knight: [b8, g8], pawn: a7..h7 }
    draw:
      look: chequered
      glyphs: { king: [♔, ♚], queen: [♕, ♛], rook: [♖, ♜], bishop: [♗, ♝], knight: [♘, ♞], pawn: [♙, ♟] }

vars:
  castling: { type: cells, start: [a1, h1, a8, h8], show: false }     # the rooks that still may
  en_passant: { type: optional cell, label: en passant }
  quiet_moves: { start: 0, show: false }

history:
  position: [board, turn, castling, en_passant]

published:
  tag: FEN
  fields: [board, turn, castling, en_passant, quiet_moves, move_number]
  letters: { h1: K, a1: Q, h8: k, a8: q }
  royal: king

actions:
  move:
    args: [from: cell, to: cell, promotion: optional kind]
    notation: algebraic
    mark: check_sign
    help: move a piece; to castle, move the king two cells
