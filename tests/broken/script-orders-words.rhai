fn evaluate(g, seat) {
    if c7.rank > "8" { 1 } else { 0 }
}
