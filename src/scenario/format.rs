//! The keys of a scenario. This table drives validation and the manual's reference.

use crate::spec::format::Shape::{Either, Free, Keys, List, Named, Number, Text};
use crate::spec::format::{Key, Shape, key};

const SOME: Shape = Either(&[Text, List(&Text)]);
const ZONES: Shape = Named(&Either(&[Text, List(&Text), Named(&SOME)]));

pub const SCENARIO: &[Key] = &{
    let mut keys = [STAGE[0]; OPENING.len() + STAGE.len()];
    let (opening, stage) = keys.split_at_mut(OPENING.len());
    opening.copy_from_slice(OPENING);
    stage.copy_from_slice(STAGE);
    keys
};

const OPENING: &[Key] = &[
    key("after", Text, "Goes on from the end of the scenario of this name, in the same file."),
    key("players", Number, "How many play."),
    key("options", Named(&Free), "Options and YAML paths, as for `--set`."),
    key("deal", Named(&SOME), "The setup's chance: each source's first outcomes."),
    key("then", List(&Keys(STAGE)), "Further stages, each with any of the keys below."),
];

/// In the order in which they take effect.
const STAGE: &[Key] = &[
    key("pieces", ZONES, "Replaces all that these zones hold."),
    key("vars", Named(&SOME), "Sets vars; a seat's own is `SEAT.VAR`."),
    key("turn", Text, "Gives this seat the turn, and drops all pending questions."),
    key(
        "edits",
        SOME,
        "A referee's edits without their `!`, such as `reveal c3`, `set damage c3 2` or `attach helmet c3`.",
    ),
    key("chance", Named(&SOME), "The chance of `moves`: each source's first outcomes."),
    key("moves", Either(&[Text, List(&Either(&[Text, Named(&Text)]))]), "Moves to make, each perhaps as `SEAT: MOVE`."),
    key("to_move", Text, "This seat must now be to move."),
    key("legal", SOME, "These moves must be legal."),
    key("only", SOME, "These moves must be legal, and no others."),
    key(
        "refused",
        Either(&[Text, List(&Text), Named(&Text)]),
        "These must not be. As a map, each has a part of its reason.",
    ),
    key("holds", ZONES, "These zones must hold exactly this, written as for `pieces`."),
    key(
        "hidden",
        Named(&SOME),
        "For each seat, the zones, cells or vars of which it must see nothing, nor have been shown anything in this stage; the first includes the setup.",
    ),
    key("shown", Named(&SOME), "The opposite."),
    key("true", SOME, "Script expressions that must be true. They can use `g` and the script's functions."),
    key("winners", SOME, "The game must have ended so: seats, `draw`, or `lost` by all. `none` if it must go on."),
    key("reason", Text, "A part of the reason that the ending must give."),
];
