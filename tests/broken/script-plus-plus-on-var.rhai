fn setup(g) {
    g.me.points++;
}
