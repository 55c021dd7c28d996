fn moves(g) {
    g.offer("place", g.me.hand.kinds, g.board.cells).only(g.board.empty, "{square} is taken");
}
