# yaml-language-server: $schema=game.schema.json
# A variant holds only what differs from the game that it extends:
# maps merge, lists and single values are replaced, and `null` removes.
format: 1
extends: {{base}}
title: "{{title}}"
{{changes}}
# For example:
# kinds:
#   KIND: { ATTRIBUTE: VALUE }
# zones:
#   ZONE: { start: { KIND: 8 } }
#
# `rulebox show` prints all that there is to change, and then what this variant has changed.
