fn on_place(g, kind, cell) {
    base_on_place(g, kind, cell);
    g.say(`${g.me} still holds ${g.me.hand.kinds}`);
}
