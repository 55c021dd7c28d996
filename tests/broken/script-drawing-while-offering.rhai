fn moves(g) {
    g.deck.draw(g.me.hand);
    base_moves(g);
}
