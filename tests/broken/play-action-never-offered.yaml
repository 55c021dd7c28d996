extends: sound
actions:
  pass: {}
