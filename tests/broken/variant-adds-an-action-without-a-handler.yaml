extends: sound
actions:
  pass: { help: do nothing }
