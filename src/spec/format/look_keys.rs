//! The keys under `looks`.

use super::Shape::{Choice, Either, Keys, Named, Number, Text};
use super::{Key, Shape, TEXTS, key};

const WORDS: Shape = Either(&[Text, TEXTS]);

const SHAPE: Key = key("shape", Choice(&["card", "tile", "token"]), "What its pieces are. A token is round.");
const SIZE: Key = key(
    "size",
    WORDS,
    "`poker`, `bridge`, `tarot`, `mini` or `square`; or millimetres, as `[63, 88]` or as one number for both.",
);
const LABEL: Key =
    key("label", Text, "The heading, such as `\"{rank} of {suit}\"`; otherwise the kind's label or name.");
const COST: Key = key("cost", Text, "The attribute in the top corner; `cost` unless said.");
const TYPE: Key = key("type", Text, "The attribute on the line under the picture; `type` unless said.");
const VALUES: Key = key("values", WORDS, "The attributes along the bottom; all other numbers unless said.");
const TEXT: Key = key(
    "text",
    WORDS,
    "The paragraphs, each an attribute or a phrase such as `\"Draw {cards} cards.\"`; all that is left unless said.",
);
const PICTURE: Key = key(
    "picture",
    Text,
    "A file, a pattern such as `\"art/{name}.png\"`, or an attribute; otherwise any attribute that names a picture.",
);
const SIGN: Key =
    key("sign", Text, "Shown large where there is no picture, such as `\"{rank}\"`; otherwise the kind's symbol.");
const COLOUR: Key = key("colour", Text, "The colour of kinds that have no other.");
const BACK_KEY: Key = key("back", Keys(BACK), "What its back shows.");
const SPARES: Key = key(
    "spares",
    Number,
    "How many of each kind to print besides those of the setup, for pieces made in play; of a token on a shared board, for each seat.",
);

pub const LOOKS: &[Key] = &[
    SHAPE,
    SIZE,
    LABEL,
    COST,
    TYPE,
    VALUES,
    TEXT,
    PICTURE,
    SIGN,
    COLOUR,
    BACK_KEY,
    SPARES,
    key("colours", Named(&Text), "The colour for each type."),
    key("colour_by", Text, "The attribute that `colours` goes by, if not the type."),
    key("icons", Named(&Text), "A sign or a picture for each word that text has in brackets, as `[gold]` or `{gold}`."),
    key("cell", Number, "The millimetres across a cell of a printed board; otherwise enough for its pieces."),
    key("groups", Named(&Keys(GROUP)), "Other looks for some kinds: each has the keys down to `spares`, and `kinds`."),
];

const GROUP: &[Key] = &[
    key("kinds", WORDS, "Its kinds, families or types; otherwise the one that it is named after."),
    SHAPE,
    SIZE,
    LABEL,
    COST,
    TYPE,
    VALUES,
    TEXT,
    PICTURE,
    SIGN,
    COLOUR,
    BACK_KEY,
    SPARES,
];

pub const BACK: &[Key] = &[
    key("label", Text, "Its words; the game's title unless said."),
    key("colour", Text, "Its colour."),
    key("picture", Text, "A picture that fills it, in place of the words."),
];
