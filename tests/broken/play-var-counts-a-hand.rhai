fn on_place(g, kind, cell) {
    base_on_place(g, kind, cell);
    g.me.threat = g.me.hand.strength;
}
