seats: [a, b]
vars:
  total: 0
dice:
  die: 6
actions:
  roll: {}
