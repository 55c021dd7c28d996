fn moves(g) {
    g.prompt(`beware of ${g.me.next.hand.kinds}`);
    base_moves(g);
}
