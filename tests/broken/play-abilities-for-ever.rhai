fn on_place(g, kind, cell) {
    base_on_place(g, kind, cell);
    stir(g, cell.piece);
}

fn stir(g, source) { g.raise("stirred", source.neighbours()); }
