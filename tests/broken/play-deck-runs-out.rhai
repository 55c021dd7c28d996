fn on_place(g, kind, cell) {
    g.deck.draw(g.me.hand, 2);
    base_on_place(g, kind, cell);
}
