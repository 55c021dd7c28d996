fn on_place(g, kind, cell) {
    cell.kind = kind;
}
