fn on_place(g, kind, cell) {
    g.ask(g.me.next, "answer");
    base_on_place(g, kind, cell);
}

fn answering(g) {
    moves(g);
}
