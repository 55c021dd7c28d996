extends: sound
values:
  threat: { of: seat }
