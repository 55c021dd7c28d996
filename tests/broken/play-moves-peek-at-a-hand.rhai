fn moves(g) {
    g.offer("place", g.me.hand.kinds, g.board.empty)
        .if_possible(g.me.next.hand.kinds, "match a card of the other hand");
}
