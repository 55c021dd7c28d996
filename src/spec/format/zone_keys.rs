//! The keys of a zone.

use super::Shape::{Choice, Either, Flag, Free, Keys, List, Named, Number, Text};
use super::{HELP, Key, PER_SEAT, SEEN_BY, Shape, TEXTS, key};

const SIZE: Shape = Either(&[Text, List(&Number)]);

pub const ZONE: &[Key] = &[
    key("seen_by", SEEN_BY, "Who sees what its pieces are. Required."),
    PER_SEAT,
    key("ordered", Flag, "Makes a pile with a top and a bottom. Any other pile is a hand or a bag."),
    key("slots", Number, "Makes a row of cells numbered from 1."),
    key("grid", SIZE, "Makes a square grid: `8`, or `[7, 6]` for files and ranks."),
    key("hex", SIZE, "Makes a rhombus of hexagons, sized like `grid`."),
    key("cells", TEXTS, "Makes cells with these names; `1..6` stands for six."),
    key(
        "links",
        Named(&Either(&[TEXTS, Named(&Either(&[Text, TEXTS]))])),
        "Named ways between cells: a path `[a, b, c]`, or a map from a cell to others. `next.a` is the next seat's cell.",
    ),
    key("two_way", TEXTS, "The links that also lead back."),
    key("many", Flag, "Lets a cell hold a stack of pieces."),
    key("touching", Choice(&["orthogonal", "all"]), "Whether diagonal cells of a grid are neighbours (`all`)."),
    key("origin", Choice(&["bottom", "top"]), "Where rank 1 of a grid lies."),
    key("screened", Flag, "Hides even which of a seat's cells are occupied."),
    key(
        "start",
        Named(&Free),
        "Its pieces at setup: each kind's count or cells, or an attribute that holds them, under a seat's name if that seat owns them.",
    ),
    key("shuffled", Flag, "Shuffles an ordered pile or the cells at setup."),
    key("draw", Keys(DRAW), "How it is drawn."),
    HELP,
];

pub const DRAW: &[Key] = &[
    key("as", Choice(&["pieces", "count", "top", "nothing"]), "How much of it is drawn."),
    key("label", Text, "Its name on the screen."),
    key("columns", Number, "Slots in a row."),
    key("files", Choice(&["letters", "numbers"]), "How a grid's files are headed."),
    key("crop", Flag, "Draws a grid only around its pieces."),
    key("layout", TEXTS, "Rows of cell names, with `.` for a gap and `SEAT.CELL` for a seat's own."),
    key("together", Flag, "Draws all seats' piles on one line, each under its seat's name."),
    key("showing", Text, "An attribute, such as a price, to give beside each kind in a pile."),
    key("until", Text, "Another zone, which takes this one's place on the screen while it holds anything."),
];
