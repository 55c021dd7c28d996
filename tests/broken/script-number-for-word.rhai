fn evaluate(g, seat) {
    card.rank(8).count + if c7.rank == 7 { 1 } else { 0 }
}
