fn on_place(g, kind, cell) {
    # a bonus
    base_on_place(g, kind, cell);
}
