fn evaluate(g, seat) {
    100 * seat.points / seat.next.points
}
