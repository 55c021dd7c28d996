fn score(g, seat) {
    base_outcome(g);
    seat.points
}
