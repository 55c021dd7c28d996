//! The keys of a zone.

use super::Shape::{Choice, Either, Flag, Free, Keys, List, Named, Number, Text};
use super::{COLOURS, HELP, Key, PER_SEAT, SEEN_BY, Shape, TEXTS, key};

const SIZE: Shape = Either(&[Text, List(&Number)]);
const PAIR: Shape = List(&Number);
const WORDS: Shape = Either(&[Text, TEXTS]);
const PLACES: Shape = Either(&[Text, List(&WORDS)]);

pub const ZONE: &[Key] = &[
    key("seen_by", SEEN_BY, "Who sees what its pieces are. Required."),
    PER_SEAT,
    key("ordered", Flag, "Makes a pile with a top and a bottom. Any other pile is a hand or a bag."),
    key("slots", Number, "Makes a row of cells numbered from 1."),
    key("grid", SIZE, "Makes a square grid: `8`, or `[7, 6]` for files and ranks."),
    key("hex", SIZE, "Makes a rhombus of hexagons, sized like `grid`."),
    key("hexagon", Number, "Makes a hexagon of hexagons, with so many along each side."),
    key("holes", PLACES, "Cells that a grid lacks."),
    key("outline", TEXTS, "A picture of a grid, row by row: `x` for a cell and `.` for a hole."),
    key("edges_of", Text, "Makes a cell of each edge of that grid's cells."),
    key("corners_of", Text, "Makes a cell of each of their corners."),
    key(
        "cells",
        Either(&[TEXTS, Named(&PAIR)]),
        "Makes cells with these names; `1..6` stands for six. As a map, each has its `[file, rank]`.",
    ),
    key(
        "links",
        Named(&Either(&[List(&WORDS), Named(&WORDS)])),
        "Named ways between cells: a path `[a, b, c]`, a list of paths, or a map from a cell to others. `next.a` is the next seat's cell.",
    ),
    key("two_way", TEXTS, "The links that also lead back."),
    key(
        "regions",
        Named(&Either(&[Text, List(&WORDS), Named(&PLACES)])),
        "Named sets of its cells, shared or one for each seat.",
    ),
    key("patterns", Named(&Either(&[Keys(PATTERN), List(&Keys(PATTERN))])), "How each kind moves on a grid."),
    key("forward", Named(&Choice(&["up", "right", "down", "left"])), "The way that each seat faces, on every board."),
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

const PATTERN: &[Key] = &[
    key("step", WORDS, "Directions in which it goes one cell; `up` is its owner's forward."),
    key("slide", WORDS, "Directions in which it goes on until it meets a piece."),
    key("leap", PAIR, "A jump of so many cells to the right and forward."),
    key(
        "symmetry",
        Choice(&["all", "mirror", "none"]),
        "Whether the leap is also turned and mirrored (`all`), or only mirrored.",
    ),
    key("via", PAIR, "A cell that must be empty for the leap, given like it."),
    key("range", Number, "The most steps, or leaps in one line, that it may take."),
    key("over", Number, "How many pieces a slide must pass before it counts."),
];

pub const DRAW: &[Key] = &[
    key("as", Choice(&["pieces", "count", "top", "nothing"]), "How much of it is drawn."),
    key("look", Choice(&["plain", "chequered", "points", "triangles"]), "What its cells look like."),
    key("colours", Named(&Choice(COLOURS)), "The colour of each region."),
    key("glyphs", Named(&TEXTS), "For a kind, the character that stands for each seat's piece: `king: [♔, ♚]`."),
    key("dots", PLACES, "Cells marked with a dot."),
    key("label", Text, "Its name on the screen."),
    key("columns", Number, "Slots in a row."),
    key("hide_empty", Flag, "Leaves out the slots that are empty."),
    key("files", Choice(&["letters", "numbers"]), "How a grid's files are headed."),
    key("crop", Flag, "Draws a grid only around its pieces."),
    key(
        "layout",
        TEXTS,
        "Rows of cell names, with `.` for a gap and `SEAT.CELL` for a seat's own. In a shared zone, `ZONE.CELL` brings in another zone's.",
    ),
    key("together", Flag, "Draws all seats' piles on one line, each under its seat's name."),
    key("showing", WORDS, "An attribute, such as a price, to give beside each kind; or a list of them."),
    key("until", Text, "Another zone, which takes this one's place on the screen while it holds anything."),
];
