//! The keys of a sheet.

use super::Shape::{Either, Named, Number, Text};
use super::{Key, Shape, TEXTS, key};

const WORDS: Shape = Either(&[Text, TEXTS]);

pub const SHEET: &[Key] = &[
    key("file", Text, "A CSV, TSV, XLSX or ODS file in the ruleset's folder. Required."),
    key("tab", Text, "Which of a workbook's tabs to read; otherwise the first that is shown and not empty."),
    key(
        "separator",
        Text,
        "What parts the cells of a text file, such as `\";\"` or `tab`; otherwise it is worked out.",
    ),
    key("header", Number, "The row that has the headings; otherwise the first full one."),
    key("name", Text, "The column of names; otherwise the one headed `name`, or else the first."),
    key(
        "copies",
        WORDS,
        "The column of counts, where a blank is 1; or a list of one for each deck, where a blank is 0.",
    ),
    key("rename", Named(&Text), "The attribute's name for a column, such as `Mana cost: cost`."),
    key("ignore", WORDS, "Columns to leave out."),
    key(
        "keywords",
        Text,
        "A column of words such as `Swift, Guard`. Each is an attribute that is true, and opens the card's text.",
    ),
    key("lists", WORDS, "Columns whose cells are lists, parted by commas, semicolons or line breaks."),
    key(
        "blanks",
        WORDS,
        "What counts as blank in a column of numbers, such as `X`, besides a dash. It is still printed.",
    ),
];
