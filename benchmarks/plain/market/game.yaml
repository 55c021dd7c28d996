format: 1
title: Gem market
about: Buy cards with gems, among more than 64 kinds, counting kinds in loops.
seats: [p1, p2]
kinds:
  ruby:  { gem: true }
  jade:  { gem: true }
  lapis: { gem: true }
  topaz: { gem: true }
  card:
    name: "{gives}-{needs}-{rank}"
    each:
      gives: { r: { bonus: ruby }, j: { bonus: jade }, l: { bonus: lapis }, t: { bonus: topaz } }
      needs:
        a: { first: ruby, second: jade }
        b: { first: jade, second: lapis }
        c: { first: lapis, second: topaz }
        d: { first: topaz, second: ruby }
        e: { first: ruby, second: lapis }
      rank: { i: { price: 1 }, ii: { price: 2, points: 1 }, iii: { price: 3, points: 2 }, iv: { price: 4, points: 4 } }
zones:
  bank:   { seen_by: all, start: { ruby: 6, jade: 6, lapis: 6, topaz: 6 } }
  deck:   { seen_by: nobody, start: { card: 1 } }
  market: { seen_by: all }
  purse:  { per_seat: true, seen_by: all }
  owned:  { per_seat: true, seen_by: all }
vars:
  turns: 0
actions:
  take: { args: [gem: kind] }
  buy:  { args: [card: kind] }
  pass: {}
