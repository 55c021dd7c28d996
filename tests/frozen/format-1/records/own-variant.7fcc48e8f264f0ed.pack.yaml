# A whole ruleset in one file. Play it with: rulebox play FILE
pack: 1
layers:
- name: dragon-crossing
  yaml: |
    format: 1
    title: Dragon Crossing
    about: Spread dragons across the board to capture both castles.
    seats: [blue, red]

    options:
      size:
        values: [7, 5, 9]
        aliases: { small: 5, medium: 7, large: 9 }
        help: the side of the board
      castles:
        help: where the castles stand on the home ranks
        values:
          inset: {}
          corners:
            zones:
              board:
                start:
                  blue: { castle: [[1, 1], [-1, 1]] }
                  red:  { castle: [[1, -1], [-1, -1]] }
      adjacency:    { values: [orthogonal, all], help: whether diagonal cells touch too }
      recall:       { values: [own, any], help: whose dragons may be recalled }
      out_of_cards: { values: [deck, deck-and-hand], help: what must be empty for the game to end }

    kinds:
      fire:    { symbol: F, elemental: true, beats: [thunder], help: "captures thunder, ghosts, rainbows and castles" }
      water:   { symbol: W, elemental: true, beats: [fire], help: "captures fire, ghosts, rainbows and castles" }
      thunder: { symbol: T, elemental: true, beats: [water], help: "captures water, ghosts, rainbows and castles" }
      ghost:   { symbol: G, free: true, help: does not count as a placement }
      rainbow: { symbol: R, help: destroys the enemy dragons in its row and column }
      castle:  { symbol: C, help: capture both of the enemy's to win }
      place1:  { places: 1 }
      place2:  { places: 2 }
      place3:  { places: 3 }
      recall2: { recalls: 2 }

    zones:
      board:
        grid: $size
        touching: $adjacency
        seen_by: all
        start: # [file, rank]; a negative number counts from the far edge
          blue: { castle: [[2, 1], [-2, 1]] }
          red:  { castle: [[2, -1], [-2, -1]] }
      hand: { per_seat: true, seen_by: owner }
      deck:
        per_seat: true
        seen_by: nobody
        start: { fire: 13, water: 13, thunder: 13, ghost: 4, rainbow: 2 }
      pick:     { per_seat: true, seen_by: owner, help: the dragon picked for the duel }
      duelled:  { per_seat: true, seen_by: all, draw: { label: duel }, help: the dragons shown in the duel }
      trophies: { per_seat: true, seen_by: all, help: captured castles }
      discard:  { per_seat: true, seen_by: all, draw: { label: losses } }
      actions:
        seen_by: nobody
        start: { place1: 6, place2: 4, place3: 2, recall2: 2 }
        draw: { as: nothing }
      action: { seen_by: all, draw: { label: action card } }

    vars:
      placements: { start: 0, show: false }
      recalls:    { start: 0, show: false }

    lots:
      first: seats

    actions:
      duel:   { args: [kind], secret: true, help: pick the dragon that fights for the first turn }
      place:  { args: [kind, cell], help: put a dragon from your hand next to one of your pieces }
      recall: { args: [cell], help: take a dragon from the board back to the hand }
      end:    { help: end your turn and draw }
  script: |
    const HAND_SIZE = 4;

    // The capture matrix. It is asked once for each pair of kinds, when the rules load.
    fn captures(attacker, defender) {
        defender in attacker.beats || attacker.elemental && !defender.elemental
    }

    fn dragons(g, seat) {
        g.board.of(seat) - g.board.of(castle)
    }

    fn setup(g) {
        for seat in g.seats { seat.hand.refill(seat.deck, HAND_SIZE); }
        begin_duel(g);
    }

    // ---- The duel decides who starts.

    fn begin_duel(g) {
        let armed = [];
        for seat in g.seats {
            if seat.hand.has(g.kinds.elemental) { armed.push(seat); }
        }
        if armed.count == 2 {
            g.ask(blue, "duelling");
            g.ask(red, "duelling");
            g.then("show_picks");
        } else if armed.count == 1 {
            g.say(`${armed[0].next} holds no elemental`);
            win_duel(g, armed[0]);
        } else {
            g.say("neither side holds an elemental, so lots are drawn");
            win_duel(g, g.first.draw());
        }
    }

    fn duelling(g) {
        g.prompt("pick an elemental in secret: the one that beats the other starts");
        g.offer("duel", g.kinds)
            .only(g.kinds.elemental, "only an elemental can duel")
            .only(g.me.hand.kinds, "{me} holds no {kind}");
    }

    fn on_duel(g, kind) {
        g.me.hand.send(kind, g.me.pick);
    }

    fn show_picks(g) {
        let blues = blue.pick.top;
        let reds = red.pick.top;
        for seat in g.seats { seat.pick.send_all(seat.duelled); }
        if captures(blues, reds) == captures(reds, blues) {
            g.say("the duel is a tie");
            begin_duel(g);
        } else {
            win_duel(g, if captures(blues, reds) { blue } else { red });
        }
    }

    fn win_duel(g, winner) {
        g.say(`${winner} starts`);
        for seat in g.seats { seat.duelled.send_all(seat.hand); }
        begin_turn(g, winner);
    }

    // ---- A turn follows one action card.

    fn begin_turn(g, seat) {
        g.give_turn(seat);
        let card = g.actions.draw(g.action);
        g.placements = card.places;
        g.recalls = card.recalls;
    }

    fn moves(g) {
        if g.action.top.places > 0 { offer_placements(g); } else { offer_recalls(g); }
        g.offer("end");
    }

    fn offer_placements(g) {
        g.prompt(if g.placements > 0 { `place up to ${g.placements} and any ghosts, then end` } else { "place any ghosts, then end" });
        let mine = g.board.of(g.me);
        let reach = mine.neighbours();
        for kind in g.me.hand.kinds {
            g.offer("place", kind, g.board.cells)
                .only(g.placements > 0 || kind.free, "the action card allows no more placements, except ghosts")
                .except(mine, "{me}'s own {piece} stands on {cell}")
                .only(reach, "{cell} touches none of {me}'s pieces")
                .only(g.board.empty | g.board.prey(g.me, kind), "{kind} cannot capture {piece} on {cell}");
        }
        g.refuse("place", g.kinds - g.me.hand.kinds, "{me} holds no {kind}");
    }

    fn on_place(g, kind, cell) {
        if cell.kind == castle {
            cell.send(g.me.trophies);
        } else if cell.occupied {
            destroy(g, cell);
        }
        g.me.hand.send(kind, cell);
        if !kind.free { g.placements -= 1; }
        if kind == rainbow {
            for victim in (cell.row | cell.column) & dragons(g, g.me.next) { destroy(g, victim); }
        }
    }

    fn destroy(g, cell) {
        cell.send(cell.owner.discard);
        g.measure("dragons destroyed", 1);
    }

    fn offer_recalls(g) {
        g.prompt(if g.recalls > 0 { `recall up to ${g.recalls}, then end` } else { "end the turn" });
        g.offer("recall", g.board.cells)
            .only(g.recalls > 0, "the action card allows no more recalls")
            .only(g.board.occupied, "there is no dragon on {cell}")
            .except(g.board.of(castle), "castles are never recalled")
            .only(if recall == "any" { g.board.cells } else { g.board.of(g.me) }, "the {piece} on {cell} is not {me}'s");
    }

    fn on_recall(g, cell) {
        cell.send(cell.owner.hand);
        g.recalls -= 1;
    }

    fn on_end(g) {
        g.me.hand.refill(g.me.deck, HAND_SIZE);
        g.action.send_all(g.actions);
        if g.me.deck.is_empty && (out_of_cards == "deck" || g.me.hand.is_empty) {
            count_up(g);
        } else {
            begin_turn(g, g.me.next);
        }
    }

    // ---- The end.

    fn outcome(g) {
        if !g.board.of(g.me.next).meets(g.board.of(castle)) { g.win(g.me, "both castles captured"); }
    }

    fn count_up(g) {
        let castle_lead = blue.trophies.count - red.trophies.count;
        let dragon_lead = dragons(g, blue).count - dragons(g, red).count;
        if castle_lead != 0 {
            g.win(if castle_lead > 0 { blue } else { red }, "more castles when the cards ran out");
        } else if dragon_lead != 0 {
            g.win(if dragon_lead > 0 { blue } else { red }, "more dragons when the cards ran out");
        } else {
            g.win(g.seats, "level when the cards ran out");
        }
    }

    // For bots: castles count most, then dragons and how near they are to an enemy castle.
    fn evaluate(g, seat) {
        strength(g, seat) - strength(g, seat.next)
    }

    fn strength(g, seat) {
        let way = g.board.of(seat).distance(g.board.of(seat.next) & g.board.of(castle)) ?? 0;
        100 * seat.trophies.count + 10 * dragons(g, seat).count - 8 * way
    }
  readme: |
    # Dragon Crossing

    Two sides, blue and red, spread dragons over a board. Capture both enemy castles to win.
    The game belongs to its publisher; this text is our own.

    ## Cards
    Each side has two castles and a deck of 45 dragons: 13 each of the elementals `fire`, `water` and `thunder`,
    4 `ghost` and 2 `rainbow`. Your hand of 4 is secret.

    - Fire captures thunder, thunder captures water, and water captures fire.
    - Any elemental captures a ghost, a rainbow or a castle. Those three capture nothing.
    - A ghost does not count as a placement.
    - A rainbow, as it is placed, destroys every enemy dragon in its row and column.

    ## Who starts
    Each side picks an elemental from its hand in secret (`duel fire`). The one that captures the other starts.

    ## A turn
    An action card is drawn from 14, and goes back afterwards.

    | card | how many | you may |
    |---|---|---|
    | `place1`, `place2`, `place3` | 6, 4, 2 | place up to that many dragons, and any ghosts: `place fire c4` |
    | `recall2` | 2 | take up to two of your dragons back into your hand: `recall c4` |

    A dragon goes next to one of your castles or dragons: on an empty cell, or on an enemy piece that it captures.
    Finish with `end`. You then draw until you hold 4.

    ## The end
    Taking the second castle wins at once. Otherwise the game ends when a side is out of cards after drawing.
    Then more captured castles wins, and after that more dragons on the board. If both are level, both sides win.

    ## Rulings
    The printed rules leave these points open.

    - The action card that is printed without a number places 2.
    - The board is 7 by 7 unless chosen (`size`: 5, 7 or 9).
    - Castles stand on the two home ranks, one file in from each side (`castles=corners`). The layout is in `game.yaml`.
    - Duel picks are secret, and blue is asked first. After a tie both cards are set aside and the duel is repeated.
    - A side with no elemental loses the duel, not the game. If neither has one, lots are drawn.
    - All cards shown in the duel go back to their hands.
    - You may do less than the action card allows, or nothing. The turn always ends with `end`: one that ended by
      itself would show that you hold no ghost.
    - Only your own dragons are recalled (`recall=any`), and never a castle. Nothing is placed on such a turn.
    - Diagonal cells do not touch (`adjacency=all`). Dragons placed this turn count.
    - A captured castle counts for good, and its captor stands there as an ordinary dragon.
    - Nothing blocks a rainbow. It spares castles and its own side.
    - Out of cards means an empty deck (`out_of_cards=deck-and-hand`).
    - Castles are counted before dragons.
- name: own-variant
  yaml: |
    format: 1
    extends: dragon-crossing
    title: Sudden Crossing
    about: Dragon Crossing, won by reaching the enemy's home rank.
    vars:
      spare: 0
  script: |
    // The usual win still counts, and comes first.
    fn outcome(g) {
        base_outcome(g);
        let far_rank = g.board.row(if g.me == blue { -1 } else { 1 });
        if dragons(g, g.me).meets(far_rank) { g.win(g.me, "reached the enemy's home rank"); }
    }
