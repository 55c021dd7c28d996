fn on_place(g, kind, cell) {
    g.phase == "late";
    base_on_place(g, kind, cell);
}
