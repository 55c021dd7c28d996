fn on_place(g, kind, cell) {
    g.say("${g.me} places a ${kind}");
    base_on_place(g, kind, cell);
}
