//! The keys of `game.yaml`. This one table drives validation, the JSON Schema and the manual's reference.

mod look_keys;
mod sheet_keys;
mod zone_keys;

/// The newest format of rulesets and records that this version reads and writes.
pub const FORMAT: i64 = 1;

pub const COLOURS: &[&str] = &["red", "green", "yellow", "blue", "magenta", "cyan", "white", "grey"];

/// What a value may look like.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Any single value.
    Text,
    Number,
    Flag,
    /// Checked by the section that reads it.
    Free,
    Choice(&'static [&'static str]),
    List(&'static Shape),
    /// Names of the designer's choosing.
    Named(&'static Shape),
    /// These keys and no others.
    Keys(&'static [Key]),
    /// These keys, and any of the designer's own.
    OpenKeys(&'static [Key]),
    /// The first of these that is of the value's sort: single, list or map.
    Either(&'static [Shape]),
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub doc: &'static str,
}

impl Key {
    /// Whether this key of a kind came after format 1, when a ruleset could have an attribute of its name.
    /// Such a key is always an attribute too, is never refused, and has its own meaning only where
    /// [`super::shape::holds_for_kinds`] says so.
    pub fn gives_way(&self) -> bool {
        !["symbol", "colour", "help", "each", "name"].contains(&self.name)
    }
}

pub const fn key(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc }
}

use Shape::{Choice, Either, Flag, Free, Keys, List, Named, Number, OpenKeys, Text};
#[cfg(test)]
pub use look_keys::BACK;
pub use look_keys::LOOKS;
pub use sheet_keys::SHEET;
#[cfg(test)]
pub use zone_keys::DRAW;
pub use zone_keys::ZONE;

const TEXTS: Shape = List(&Text);
const HELP: Key = key("help", Text, "A line for players. It is no part of the rules' fingerprint.");
const COLOUR: Key = key("colour", Choice(COLOURS), "Its colour on the screen.");
const PER_SEAT: Key = key("per_seat", Flag, "Gives each seat its own.");
const MIN: Key = key("min", Number, "The lowest number allowed.");
const MAX: Key = key("max", Number, "The highest number allowed.");
const SEEN_BY: Shape = Choice(&["all", "owner", "others", "nobody"]);
const DECLARATION: Shape = Either(&[Text, TEXTS, Keys(DECLARED)]);

pub const GAME: &[Key] = &[
    key("format", Number, "The version of this format: 1."),
    key("extends", Text, "Makes this a variant of a built-in game, or of the ruleset at a path relative to this file."),
    key(
        "script",
        Text,
        "The script's file, if it is not `rules.rhai` beside `game.yaml`, or `NAME.rhai` beside `NAME.yaml`.",
    ),
    key("title", Text, "The game's name, for people."),
    key("about", Text, "One line on the game."),
    key("author", Text, "Who designed it."),
    key("version", Text, "The designer's own version mark."),
    key("seats", Either(&[TEXTS, Named(&Keys(SEAT))]), "The seats' names, in the order of play."),
    key("players", Text, "How many may play, such as `2..4`; the lowest is the default. Without it, every seat plays."),
    key(
        "options",
        Named(&Either(&[Text, TEXTS, Keys(OPTION)])),
        "What players may choose with `--set`. `$name` stands for an option's value.",
    ),
    key(
        "kinds",
        Either(&[TEXTS, Named(&OpenKeys(KIND))]),
        "The kinds of piece, card or tile, with any attributes of your own.",
    ),
    key("sheets", Named(&Either(&[Text, Keys(SHEET)])), "Families of kinds that are read from spreadsheets."),
    key(
        "attributes",
        Named(&DECLARATION),
        "The type or default of an attribute, where the kinds' values do not make it plain.",
    ),
    key(
        "piece_state",
        Named(&Either(&[Text, TEXTS, Keys(STATE)])),
        "What each piece on a cell remembers, such as `damage: 0` or `rotation: [0, 1, 2, 3]`.",
    ),
    key(
        "identity",
        Text,
        "`true` makes each piece in play a thing that scripts can hold; a number also makes room for so many. Any key that needs it implies it.",
    ),
    key("tokens", TEXTS, "The kinds, or families, that cease to exist when they leave play."),
    key(
        "values",
        Either(&[TEXTS, Named(&Either(&[VALUE_OF, Keys(VALUE)]))]),
        "What script functions of these names work out, to be shown on the screen. In a list, each is of a piece.",
    ),
    key(
        "events",
        Either(&[TEXTS, Named(&Text)]),
        "What the script raises, and kinds react to. As a map, each has a line of help.",
    ),
    key("abilities", Keys(ABILITIES), "How the abilities that events trigger are carried out."),
    key(
        "history",
        Named(&TEXTS),
        "Parts of the position whose earlier states are counted: each a list of zones, vars and `turn`.",
    ),
    key("scores", Choice(&["whole", "halves"]), "With `halves`, `score` counts half points: 15 is shown as 7.5."),
    key("zones", Named(&Keys(ZONE)), "The places where pieces lie."),
    key("vars", Named(&Either(&[Text, TEXTS, Keys(VAR)])), "What the game remembers besides its pieces."),
    key("dice", Named(&Either(&[Number, List(&Number)])), "Each die's number of sides, or its faces."),
    key(
        "lots",
        Named(&Either(&[Choice(&["seats", "kinds", "cells", "targets", "numbers", "words"]), TEXTS])),
        "Each lot's words; `seats` to draw a seat; or the sort of thing that it picks from any set.",
    ),
    key("actions", Named(&Either(&[Text, Keys(ACTION)])), "The verbs that players type."),
    key("looks", Keys(LOOKS), "What cards, tiles and tokens look like. It is no part of the fingerprint."),
    key(
        "published",
        Keys(PUBLISHED),
        "How to read the tags of records that other programs write. It is no part of the fingerprint.",
    ),
    key("table", Keys(TABLE), "Where things lie on the table in the browser. It is no part of the fingerprint."),
];

pub const TABLE: &[Key] = &[
    key("middle", List(&Either(&[Text, TEXTS])), "Rows of zones and vars, from the far side to the near one."),
    key("seat", List(&Either(&[Text, TEXTS])), "Rows of each seat's own zones, vars and values, from the top."),
    key("colour", Choice(COLOURS), "The colour of the cloth."),
];

pub const PUBLISHED: &[Key] = &[
    key("variants", TEXTS, "What a `Variant` tag may call these rules, besides their name and title."),
    key("tag", Text, "The tag that gives a start position, such as `FEN`."),
    key("fields", TEXTS, "What its words are, in order: each a grid, a var, `turn` or `move_number`."),
    key("letters", Named(&Text), "The letter that stands for each cell, in a field that is a set of cells."),
    key("royal", Text, "A kind of which each seat must have one, which the seat to move cannot capture."),
];

pub const SEAT: &[Key] = &[key("symbol", Text, "The mark of its pieces on a board."), COLOUR];

pub const OPTION: &[Key] = &[
    key("default", Text, "Its value unless set; otherwise the first of `values`."),
    key(
        "values",
        Either(&[TEXTS, Named(&Named(&Free))]),
        "The values allowed. As a map, each carries a patch that is merged like a variant.",
    ),
    MIN,
    MAX,
    key("aliases", Named(&Text), "Other names for values, such as `small: 5`."),
    HELP,
];

pub const KIND: &[Key] = &[
    key("symbol", Text, "How it is drawn on a board; otherwise the first letter of its name."),
    key("colour", Text, "An attribute like any other. One of a seat's colours also colours it on the screen."),
    HELP,
    key("label", Text, "Its name for people, such as `Gate Ox`. Moves still use its own name."),
    key("text", Text, "What its card says."),
    key(
        "each",
        Named(&Either(&[Text, TEXTS, Named(&Named(&Free))])),
        "Makes a family: a kind for each combination of these attributes' values. As a map, each value brings more attributes.",
    ),
    key("name", Text, "How a family's kinds are named, such as `\"{rank}{suit}\"`."),
];

pub const STATE: &[Key] = &[
    DECLARED[0],
    DECLARED[1],
    DECLARED[2],
    MIN,
    MAX,
    key("label", Text, "Its name on the screen."),
    key("show", Flag, "`false` keeps it off the screen."),
    HELP,
];

const VALUE_OF: Shape = Choice(&["piece", "kind", "seat"]);

pub const VALUE: &[Key] = &[
    key("of", VALUE_OF, "What its function takes after `g`; a piece unless said."),
    key("in", Either(&[Text, TEXTS]), "The zones in which it is shown; all unless said."),
    key("label", Text, "Its name on the screen."),
    HELP,
];

pub const ABILITIES: &[Key] = &[
    key(
        "queue",
        Choice(&["first_in", "stack"]),
        "Whether the first to trigger is carried out first, as unless said, or last.",
    ),
    key(
        "order",
        Choice(&["active_first", "active_last", "cells"]),
        "The order of pieces that trigger together, and in loops: by controller from the seat whose turn it is, as unless said, or from the next; then by cell.",
    ),
    key(
        "check",
        Text,
        "A script function that runs before the first ability and after each, to clear the dead or end the game.",
    ),
];

pub const DECLARED: &[Key] = &[
    key("type", Text, "As for a var."),
    key("start", Either(&[Text, TEXTS]), "The value unless another is given."),
    key("values", TEXTS, "The values allowed."),
    MIN,
    MAX,
    HELP,
];

pub const VAR: &[Key] = &[
    key(
        "type",
        Text,
        "`number`, `boolean`, `word`, `seat`, `kind` or `cell`; `optional seat`; `list of numbers`; a set: `seats`, `kinds` or `cells`.",
    ),
    key("start", Either(&[Text, TEXTS]), "Its value at setup."),
    key("values", TEXTS, "The values allowed. Bots draw a secret var from them."),
    MIN,
    MAX,
    PER_SEAT,
    key("seen_by", SEEN_BY, "Who sees it; `all` unless said."),
    key("label", Text, "Its name on the screen."),
    key("show", Flag, "`false` keeps it off the screen."),
    HELP,
];

const OPTIONAL: &[Key] = &[key("optional", TEXTS, "The words or numbers of an argument that may be left out.")];

pub const ACTION: &[Key] = &[
    key(
        "args",
        List(&Either(&[Text, TEXTS, Named(&Either(&[Text, TEXTS, Keys(OPTIONAL)]))])),
        "Each argument's type or list of words, perhaps named: `[kind, to: cell, optional number]`. The last may be a choice, such as `up to 3 kinds`.",
    ),
    key("secret", Flag, "Shows other seats only the verb."),
    key(
        "reveals",
        Flag,
        "It is meant to tell something of what is hidden, through `say` or a var, so `check` does not warn.",
    ),
    key("notation", Text, "A script function that gives the pattern by which players customarily spell a move."),
    key(
        "mark",
        Text,
        "A script function that gives what is written after that, from the position that the move leads to.",
    ),
    HELP,
];
