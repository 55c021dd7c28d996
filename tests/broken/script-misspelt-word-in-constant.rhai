const JACKS = card.rank("J");

fn evaluate(g, seat) {
    JACKS.count
}
