fn threat(g, seat) { seat.hand.strength }
