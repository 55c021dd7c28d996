extends: sound
seats: [blue, red, green]
players: 2..3
zones:
  deck: { start: { knight: 2, archer: 2 } }
  board: { grid: 2 }
