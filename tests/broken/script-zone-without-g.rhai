fn moves(g) {
    g.offer("place", g.me.hand.kinds, board.empty);
}
