fn setup(g) {
    for seat in g.seats { seat.hand.refill(seat.deck, 4); }
}

fn affordable(g) {
    let cards = no_kinds;
    for card in g.me.hand.kinds {
        if card.cost <= g.me.mana { cards |= card; }
    }
    cards
}

fn moves(g) {
    let enemy = g.me.next;
    g.offer("summon", g.kinds, g.me.field.cells)
        .only(g.me.hand.kinds, "{me} holds no {card}")
        .except(g.kinds.spell, "{card} is a spell")
        .only(affordable(g), "{card} costs too much")
        .only(g.me.field.empty, "slot {slot} is taken");
    g.offer("cast", g.kinds, enemy.field.cells)
        .only(g.me.hand.kinds, "{me} holds no {card}")
        .only(g.kinds.spell, "{card} is no spell")
        .only(affordable(g), "{card} costs too much")
        .only(enemy.field.occupied, "slot {victim} is empty");
    let guards = enemy.field.of(g.kinds.guard);
    for slot in g.me.field.occupied {
        g.offer("fight", slot, enemy.field.cells)
            .except(slot.tired, `${slot.kind} is tired`)
            .only(enemy.field.occupied, "slot {victim} is empty")
            .only(if guards.is_empty { enemy.field.cells } else { guards }, "a guard comes first");
        g.offer("strike", slot).except(slot.tired, `${slot.kind} is tired`).only(guards.is_empty, "a guard comes first");
    }
    g.offer("end");
}

fn on_summon(g, card, slot) {
    g.me.mana -= card.cost;
    g.me.hand.send(card, slot);
    slot.tired = !card.swift;
}

fn hurt(slot, amount) {
    if slot.damage + amount >= slot.kind.health { slot.send(slot.owner.discard); } else { slot.damage += amount; }
}

fn on_cast(g, card, victim) {
    g.me.mana -= card.cost;
    g.me.hand.send(card, g.me.discard);
    hurt(victim, card.attack);
}

fn on_fight(g, slot, victim) {
    let answer = victim.kind.attack;
    slot.tired = true;
    hurt(victim, slot.kind.attack);
    hurt(slot, answer);
}

fn on_strike(g, slot) {
    slot.tired = true;
    g.me.next.life -= slot.kind.attack;
    if g.me.next.life <= 0 { g.win(g.me, "the other seat is out of life"); }
}

fn on_end(g) {
    let next = g.me.next;
    if next == p1 { g.round += 1; }
    next.mana = min(g.round, 8);
    for slot in next.field.occupied { slot.tired = false; }
    if next.deck.is_empty { g.highest_wins("the cards ran out"); } else { next.deck.draw(next.hand); }
    g.end_turn();
}

fn score(g, seat) { seat.life }
