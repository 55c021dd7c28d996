fn moves(g) {
    g.offer('place', g.me.hand.kinds, g.board.empty);
}
