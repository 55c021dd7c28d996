extends: sound
vars:
  threat: { start: 0, per_seat: true }
