fn evaluate(g, seat) {
    seat.hand.count(8c)
}
