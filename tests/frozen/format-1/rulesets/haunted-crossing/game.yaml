format: 1
extends: ../dragon-crossing
title: Haunted Crossing
about: Dragon Crossing with ten ghosts in each deck.

zones:
  deck: { start: { fire: 11, water: 11, thunder: 11, ghost: 10 } }
