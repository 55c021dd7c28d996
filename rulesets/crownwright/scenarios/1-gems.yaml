the bank grows with the players:
  holds: { bank: { ruby: 5, jade: 5, lapis: 5, topaz: 5, pearl: 3 } }

and so it does for four:
  players: 4
  holds: { bank: { ruby: 7, jade: 7, lapis: 7, topaz: 7, pearl: 5 } }

a seat takes up to three different gems, in any order, or two alike:
  legal: [take ruby, take ruby jade, take lapis ruby jade, take ruby ruby]
  refused:
    take ruby ruby jade: three different gems, or two alike
    take ruby ruby ruby: three different gems, or two alike
    take ruby pearl: only with a reserved card
    take ruby-pin: three different gems
  then:
    - moves: [take topaz ruby jade]
      holds: { p1.purse: [ruby, jade, topaz] }
      to_move: p2

only what the bank holds can be taken:
  pieces: { bank: [ruby, 2 jade] }
  legal: [take jade jade, take ruby jade]
  refused: { take ruby lapis: the bank has no lapis, take ruby ruby: fewer than two }

a purse holds eight, and the rest is returned:
  pieces: { p1.purse: [4 ruby, 3 jade], bank: [ruby, jade, lapis] }
  moves: [take ruby jade lapis]
  to_move: p1
  refused:
    return ruby: exactly 2
    return ruby topaz: does not hold
    return lapis lapis: does not hold
  then:
    - moves: [return ruby ruby]
      holds: { p1.purse: [3 ruby, 4 jade, lapis], bank: [2 ruby] }
      to_move: p2

a pearl counts towards the eight:
  pieces: { p1.purse: [4 ruby, 4 jade] }
  moves: [sketch 1]
  only: [return ruby, return jade, return pearl]
