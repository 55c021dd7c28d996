the market shows three, three and two cards of the tiers:
  true: [g.market.count(pin | ring) == 3, g.market.count(chain | cup) == 3, g.market.count(crown) == 2]

a market:
  pieces:
    market: [ruby-pin, jade-pin, jade-ring, ruby-chain, ruby-cup, jade-cup, ruby-crown, jade-crown]
    bank: [pearl]
  refused:
    make ruby-pin: p1 lacks
    make topaz-pin: there is no topaz-pin
    reserve topaz-pin: the market has no topaz-pin

a card is paid to the bank, and replaced from its own tier:
  after: a market
  pieces: { p1.purse: [3 jade, lapis] }
  chance: { deck1: topaz-ring }
  moves: [make ruby-pin]
  holds: { p1.purse: [jade], p1.made: [ruby-pin], bank: [2 jade, lapis, pearl] }
  true: [topaz_ring in g.market, g.market.count == 8]
  to_move: p2

an empty deck leaves a gap, and gives no sketch:
  after: a market
  pieces: { deck3: [] }
  moves: [reserve ruby-crown]
  true: [g.market.count == 7]
  refused: { sketch 3: deck 3 is empty }

savings come off the price, and last:
  after: a market
  pieces: { p1.made: [ruby-chain, lapis-pin], p1.purse: [ruby, topaz] }
  true: ["price(g, jade_ring) == [ruby, topaz]"]
  then:
    - moves: [make jade-ring]
      holds: { p1.purse: [], p1.made: [ruby-chain, lapis-pin, jade-ring] }

a card may cost nothing:
  after: a market
  pieces: { p1.made: [2 jade-chain, lapis-pin] }
  moves: [make ruby-pin]
  holds: { bank: [pearl] }

pearls pay only for what is lacking:
  after: a market
  pieces: { p1.purse: [jade, lapis, 2 pearl] }
  refused: { make jade-ring: has pearls for 2 }
  then:
    - moves: [make ruby-pin]
      holds: { p1.purse: [pearl] }

reserving brings a pearl while there is one, and keeps the card from the others:
  after: a market
  chance: { deck1: topaz-ring }
  pieces: { p2.purse: [2 jade, lapis] }
  moves: [reserve ruby-pin]
  holds: { p1.reserve: [ruby-pin], p1.purse: [pearl] }
  refused: { make ruby-pin: there is no ruby-pin }
  then:
    - moves: [reserve jade-pin]
      holds: { p2.purse: [2 jade, lapis] }

only its owner sees a sketch:
  chance: { deck2: lapis-cup }
  moves: [sketch 2]
  holds: { p1.reserve: [lapis-cup], p1.purse: [pearl] }
  hidden: { p2: [p1.reserve] }
  shown: { p1: [p1.reserve] }

a reserve holds two:
  after: a market
  pieces: { p1.reserve: [ruby-pin, topaz-crown] }
  refused: { reserve jade-pin: reserve is full, sketch 1: reserve is full }

a card is made from the reserve before its like in the market:
  after: a reserve holds two
  pieces: { p1.purse: [2 jade, lapis] }
  moves: [make ruby-pin]
  holds: { p1.reserve: [topaz-crown] }
  true: [ruby_pin in g.market]
