const SIZE = 11;

fn moves(g) {
    for cell in g.board.cells {
        g.offer("place", cell).only(cell.is_empty, "{cell} is taken");
    }
}

fn is_mine(g, file, rank) {
    if file < 1 || file > SIZE || rank < 1 || rank > SIZE { return false; }
    g.board.cell(file, rank).owner == g.me
}

fn count_from(g, cell, across, upward) {
    let stones = 0;
    for steps in 1..5 {
        if !is_mine(g, cell.file + steps * across, cell.rank + steps * upward) { break; }
        stones += 1;
    }
    stones
}

fn line_through(g, cell, across, upward) {
    1 + count_from(g, cell, across, upward) + count_from(g, cell, -across, -upward)
}

fn on_place(g, cell) {
    cell.put(stone, g.me);
    let longest = max(max(line_through(g, cell, 1, 0), line_through(g, cell, 0, 1)),
        max(line_through(g, cell, 1, 1), line_through(g, cell, 1, -1)));
    if longest >= 5 { g.win(g.me, "five in a line"); }
    if g.board.empty.is_empty { g.tie("the board is full"); }
    g.end_turn();
}
