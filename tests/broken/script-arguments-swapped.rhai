fn moves(g) {
    g.offer("place", g.board.empty, g.me.hand.kinds);
}
