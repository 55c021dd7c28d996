fn imagine(g, seat) {
    seat.next.hand.count > 2
}
