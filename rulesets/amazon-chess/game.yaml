format: 1
extends: chess
title: Amazon Chess
about: Chess with an amazon, a queen that also leaps like a knight.

kinds:
  amazon: { symbol: A, worth: 12 }

zones:
  board:
    patterns: { amazon: { slide: directions, leap: [1, 2] } }
    start:
      white: { queen: null, amazon: d1 }
      black: { queen: null, amazon: d8 }
    draw: { glyphs: { amazon: [☆, ★] } }
