const MOST_MANA = 8;
const REACTION_MANA = 2;

fn setup(g) {
    sun.deck.draw(sun.hand, 3);
    moon.deck.draw(moon.hand, 4);
    begin_turn(g, sun);
}

// ---- Values.

fn is_spell(card) { card.sort == "spell" || card.sort == "reaction" }
fn price(g, card) { if is_spell(card) { max(0, card.cost - friends(g).discount) } else { card.cost } }
fn printed_attack(g, card) { if is_spell(card) { none } else { card.attack } }
fn printed_health(g, card) { if is_spell(card) { none } else { card.health } }

fn attack(g, it) {
    let others = it.controller.field.in_play - it;
    it.kind.attack + it.extra_attack + it.attached.attack + others.friends_attack
}

fn health(g, it) {
    it.kind.health + it.extra_health + it.attached.health + it.neighbours().neighbours_health
}

fn guard(g, it) { !(it | it.attached).kinds.guard.is_empty }
fn swift(g, it) { !(it | it.attached).kinds.swift.is_empty }
fn doomed(g, it) { it.damage >= health(g, it) }

fn ready(g, it) {
    it.controller == g.turn && !it.has_attacked && (!it.is_new || swift(g, it)) && attack(g, it) > 0
}

fn friends(g) { g.me.field.in_play }
fn enemies(g) { g.me.next.field.in_play }
fn creatures(g) { friends(g) | enemies(g) }

// ---- What may be done.

fn moves(g) {
    for card in g.me.hand.kinds {
        let cost = price(g, card);
        offer_card(g, card).only(cost <= g.me.mana, `{card} costs ${cost}, and {me} has ${g.me.mana} mana`);
    }
    for verb in ["summon", "equip", "cast"] { g.refuse(verb, g.kinds - g.me.hand.kinds, "{me} holds no {card}"); }
    g.refuse("summon", g.kinds - g.kinds.sort("creature"), "{card} is no creature");
    g.refuse("equip", g.kinds - g.kinds.sort("equipment"), "{card} is no equipment");
    g.refuse("cast", g.kinds.sort("creature") | g.kinds.sort("equipment"), "{card} is no spell");
    offer_attacks(g);
    g.offer("end");
}

fn offer_card(g, card) {
    let slots = g.me.field;
    let choices = choices(g, card);
    if card.sort == "equipment" {
        g.offer("equip", card, slots.cells).only(slots.occupied, "slot {slot} is empty")
    } else if card.sort != "creature" {
        let count = if card.chosen == "nothing" { 0 } else { card.targets };
        g.offer("cast", card, if count == 0 { no_targets } else { creatures(g) | g.seats })
            .except(card.sort == "reaction", "{card} only answers the other seat's spell")
            .except(card.needs_slot && slots.empty.is_empty, "{card} needs an empty slot")
            .choosing(count, if count == 1 { "{card} takes one target" } else { "{card} takes two targets" })
            .only(choices, "{card} cannot be aimed at {target}")
    } else if choices.is_empty {
        g.offer("summon", card, slots.cells, none).only(slots.empty, "slot {slot} is taken")
    } else {
        g.offer("summon", card, slots.cells, creatures(g) | g.seats)
            .only(slots.empty, "slot {slot} is taken")
            .only(choices, "{card} cannot be aimed at {target}")
    }
}

fn choices(g, card) {
    switch card.chosen {
        "anything" => creatures(g) | g.seats,
        "creature" => no_targets | creatures(g),
        "friend" => no_targets | friends(g),
        "enemy" => no_targets | enemies(g),
        _ => no_targets,
    }
}

fn offer_attacks(g) {
    let guards = enemies(g).where("guard");
    g.refuse("attack", g.me.field.empty, "slot {slot} is empty");
    for it in friends(g) {
        let attacks = g.offer("attack", it, creatures(g) | g.seats)
            .except(friends(g) | g.me, "{me} cannot attack its own side")
            .except(it.has_attacked, `${it} has attacked this turn`)
            .except(attack(g, it) < 1, `${it} has no attack`)
            .only(ready(g, it), `${it} has only just arrived`);
        if !guards.is_empty { attacks.only(guards, "an enemy with guard must be attacked first"); }
    }
}

// ---- Moves.

fn on_summon(g, card, slot, target) {
    g.me.mana -= price(g, card);
    g.me.hand.send(card, slot);
    let it = slot.piece;
    it.is_new = true;
    it.shielded = card.shield;
    if target != none || card.chosen == "nothing" { g.raise("summoned", it, target); }
}

fn on_equip(g, card, slot) {
    g.me.mana -= price(g, card);
    g.me.hand.attach(card, slot.piece);
}

fn on_attack(g, slot, target) {
    let it = slot.piece;
    let blow = attack(g, it);
    it.has_attacked = true;
    if target.piece != none { hurt(g, it, attack(g, target.piece)); }
    deal(g, it, blow, target);
}

fn on_cast(g, card, targets) {
    pay_for_spell(g, card);
    let enemy = g.me.next;
    if enemy.mana >= REACTION_MANA && !enemy.hand.is_empty { g.ask(enemy, "reacting", card); }
    g.then("take_effect", card, targets);
}

fn pay_for_spell(g, card) {
    g.me.mana -= price(g, card);
    g.me.hand.send(card, g.me.discard);
    g.raise("spell_cast", friends(g));
}

fn reacting(g, spell) {
    g.prompt(`${g.turn} casts ${spell}: allow it, or counter it`);
    g.offer("allow");
    g.offer("counter", g.kinds.sort("reaction")).only(g.me.hand.kinds, "{me} holds no {card}");
}

fn on_allow(g) {}

fn on_counter(g, card) {
    pay_for_spell(g, card);
    g.cancel("take_effect");
}

fn take_effect(g, spell, targets) { g.carry_out("cast", spell, targets); }

fn discarding(g) {
    g.prompt("discard a card");
    g.offer("discard", g.kinds).only(g.me.hand.kinds, "{me} holds no {card}");
}

fn on_discard(g, card) { g.me.hand.send(card, g.me.discard); }

// ---- Turns.

fn on_end(g) {
    g.raise("turn_end", friends(g));
    g.after_abilities("next_turn");
}

fn next_turn(g) {
    g.end_turn();
    begin_turn(g, g.turn);
}

fn begin_turn(g, seat) {
    seat.turns += 1;
    seat.mana = min(seat.turns, MOST_MANA);
    for it in creatures(g) {
        it.is_new = false;
        it.has_attacked = false;
    }
    draw_card(g, seat);
    g.raise("turn_start", seat.field.in_play);
}

fn draw_card(g, seat) {
    if seat.deck.is_empty {
        seat.fatigue += 1;
        g.say(`${seat} has no card to draw`);
        hurt_seat(g, seat, seat.fatigue);
    } else {
        seat.deck.draw(seat.hand);
    }
}

// ---- Damage and death.

fn hurt(g, it, amount) {
    if amount < 1 { return; }
    if it.shielded {
        it.shielded = false;
        g.say(`${it} loses its shield`);
    } else {
        it.damage += amount;
        g.say(`${it} takes ${amount}`);
        g.raise("damaged", it);
    }
}

fn hurt_seat(g, seat, amount) {
    seat.life -= amount;
    g.say(`${seat} takes ${amount}`);
}

// Runs after every move and every ability.
fn check(g) {
    if sun.life <= 0 && moon.life <= 0 { return g.tie("both are out of life"); }
    for seat in g.seats {
        if seat.life <= 0 { return g.win(seat.next, "the other seat is out of life"); }
    }
    // A death may end a bonus that kept another alive.
    while bury(g, creatures(g).where("doomed")) {}
}

fn bury(g, dead) {
    if dead.is_empty { return false; }
    for it in creatures(g) {
        if it in dead { g.raise("death", it); }
        else { for _friend in dead.of(it.controller) { g.raise("friend_dies", it); } }
    }
    for it in dead { leave(it, it.owner.discard); }
    true
}

fn leave(it, pile) {
    for equipment in it.attached { equipment.send(equipment.owner.discard); }
    it.send(pile);
}

fn score(g, seat) { seat.life }

fn evaluate(g, seat) { strength(g, seat) - strength(g, seat.next) }

fn strength(g, seat) {
    let band = seat.field.in_play;
    seat.life + 2 * seat.hand.count + 2 * band.total("attack") + band.total("health") - band.total("damage")
}

// ---- Effects. Each gets the card that it is on, its numbers from warband.csv, and any chosen targets.

fn deal(g, source, amount, targets) {
    for it in targets.pieces() { hurt(g, it, amount); }
    for seat in targets.seats() { hurt_seat(g, seat, amount); }
}

fn deal_all(g, source, amount) { deal(g, source, amount, creatures(g) | g.seats); }

fn deal_enemy(g, source, amount) { hurt_seat(g, g.me.next, amount); }

fn deal_random(g, source, amount) {
    let victim = g.fate.pick(enemies(g) - enemies(g).where("doomed"));
    if victim != none { hurt(g, victim, amount); }
}

fn grow(g, it, more_attack, more_health) {
    it.extra_attack += more_attack;
    it.extra_health += more_health;
}

fn buff(g, source, more_attack, more_health, targets) {
    for it in targets.pieces() { grow(g, it, more_attack, more_health); }
}

fn give_shield(g, source, targets) {
    for it in targets.pieces() { it.shielded = true; }
}

fn send_home(g, source, targets) {
    for it in targets.pieces() { leave(it, it.owner.hand); }
}

fn take_control(g, source, targets) {
    for it in targets.pieces() {
        it.send(g.me.field.empty.first);
        it.is_new = true;
    }
}

fn create(g, source, token) {
    let it = g.me.field.create(token);
    if it != none { it.is_new = true; }
}

fn heal_neighbours(g, source) {
    for it in source.neighbours() { it.damage = 0; }
}

fn gain_life(g, source, amount) { g.me.life += amount; }

fn draw(g, source, count) {
    for _card in 0..count { draw_card(g, g.me); }
}

fn enemy_discards(g, source) {
    if !g.me.next.hand.is_empty { g.ask(g.me.next, "discarding"); }
}

// A card that is like no other has a function of its own, named KIND_EVENT.
fn barrow_hulk_summoned(g, it) {
    grow(g, it, g.me.discard.count(g.kinds.sort("creature") | g.kinds.sort("equipment")), 0);
}
