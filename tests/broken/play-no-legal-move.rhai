fn moves(g) {
    g.offer("place", g.me.hand.kinds, g.board.cells).only(g.board.empty, "{cell} is taken").only(knight, "knights only");
}
