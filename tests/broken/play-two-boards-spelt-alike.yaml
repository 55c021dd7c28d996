extends: sound
zones:
  camp: { grid: 2, seen_by: all }
