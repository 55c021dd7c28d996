# yaml-language-server: $schema=game.schema.json
# What is in the box. What may be done with it is in rules.rhai.
# The line above lets an editor with YAML support complete and explain each key.
format: 1
title: "{{title}}"
about: Place stones to make a line.

# In the order of play. With `players: 2..4` and four seats, the number is chosen with --players.
seats:
  white: { symbol: O }
  black: { symbol: X }

# Chosen with --set size=6. Below, `$size` stands for the value; in the script, `size` does.
options:
  size: { default: 5, min: 4, max: 9, help: the side of the board }

# The kinds of piece, card or tile. A kind can have attributes of your own: `queen: { points: 9 }`.
kinds:
  stone: {}

# Where pieces lie. Every zone says who sees it: all, owner or nobody.
zones:
  board: { grid: $size, seen_by: all }
  supply: { per_seat: true, seen_by: all, start: { stone: 8 } }
  # deck: { seen_by: nobody, start: { stone: 20 } }
  # hand: { per_seat: true, seen_by: owner }

# What the game remembers besides its pieces, and its dice. The script has `g.me.points` and `g.die.roll()`.
# vars:
#   points: { start: 0, per_seat: true }
# dice:
#   die: 6

# What players type. Each action needs a function `on_NAME` in the script.
actions:
  place: { args: [cell], help: put a stone on an empty cell }
