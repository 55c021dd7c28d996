fn moves(g) {
    g.offer("place", g.hand.kinds, g.board.empty);
}
