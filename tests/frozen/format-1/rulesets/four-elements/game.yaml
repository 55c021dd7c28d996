format: 1
extends: ../dragon-crossing
title: Four Elements
about: Dragon Crossing with earth, and a circle of four captures.

# Fire beats earth, earth thunder, thunder water, and water fire. Opposite elements leave each other alone.
kinds:
  fire:  { beats: [earth], help: "captures earth, ghosts, rainbows and castles" }
  earth: { symbol: E, elemental: true, beats: [thunder], help: "captures thunder, ghosts, rainbows and castles" }

zones:
  deck: { start: { fire: 10, water: 10, thunder: 10, earth: 10 } }
