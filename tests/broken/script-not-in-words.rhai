fn on_place(g, kind, cell) {
    if not g.deck.is_empty { g.me.points += 1; }
    base_on_place(g, kind, cell);
}
