fn moves(g) {
    g.offer("place", g.me.hand.kinds, g.board.cells)
        .only(g.board.empty, `{cell} is taken, so beware of ${g.me.next.hand.kinds}`);
}
