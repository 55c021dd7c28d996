fn score(g, seat) { let cards = seat.hand.count; seat.life + cards }
