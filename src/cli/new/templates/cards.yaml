# yaml-language-server: $schema=game.schema.json
# What is in the box. What may be done with it is in rules.rhai.
format: 1
title: "{{title}}"
about: Each seat plays a card, and the strongest takes them all.
seats: [{{seats}}]
players: 2..4

options:
  hand_size: { default: 5, min: 1, max: 20, help: the cards that each seat holds }
  rounds: { default: 10, min: 1, max: 100, help: the most tricks in a game }

# Each row is a kind of card, and each column an attribute. The file is read every time that the game loads.
sheets:
  {{sheet}}:
{{keys}}
{{attributes}}
zones:
  deck: { seen_by: nobody, start: { {{sheet}}: 1 } }    # one whole set; 2 would double it
  hand: { per_seat: true, seen_by: owner{{showing}} }
  played: { per_seat: true, seen_by: all, draw: { label: trick, together: true } }
  taken: { per_seat: true, seen_by: all, draw: { as: count } }

vars:
  round: 1
  turns: { start: 0, show: false }
  best: { type: optional seat, label: winning the trick }
  to_beat: { start: 0, show: false }

actions:
  play: { args: [card: kind], help: play a card from your hand }
  pass: { help: let your turn go by with an empty hand }

# How the cards look, on paper and in the browser. Without this, every column is shown.
# looks:
#   values: [attack, health]
#   colours: { creature: green, spell: "#3355aa" }
#   icons: { gold: ● }
