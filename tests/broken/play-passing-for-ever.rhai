fn moves(g) {
    g.offer("pass").only(g.offer("place", g.me.hand.kinds, g.board.empty).is_empty, "{me} must place");
}

fn on_pass(g) {
    g.end_turn();
}
