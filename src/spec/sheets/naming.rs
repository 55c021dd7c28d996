//! From what a cell says to a name that can be typed in a move.

use std::collections::HashSet;

use crate::spec::{identifier, is_name};

/// The most characters that a derived name keeps, leaving room for a number.
const LONGEST: usize = 56;

/// The text in lower case with `-` for spaces, if that is a name.
pub(in crate::spec) fn plain(text: &str) -> Option<String> {
    // Moves are parted at these too.
    Some(text.to_lowercase().replace(' ', "-")).filter(|name| is_name(name) && !name.contains(['，', '、', '：']))
}

/// Its plain name; or else its letters and digits, if it has any.
pub(in crate::spec) fn of(text: &str) -> Option<String> {
    let bare = || {
        let text = text.to_lowercase().replace(['\'', '’'], "");
        let words: Vec<&str> = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        plain(words.join("-").chars().take(LONGEST).collect::<String>().trim_end_matches('-'))
    };
    plain(text).or_else(bare)
}

/// A different name for each text, given with the name to use if it has no letters. Plain names are handed out first,
/// and a name that is taken gets a number: `strike`, `strike-2`.
pub(super) fn distinct(texts: &[(&str, String)], taken: &mut HashSet<String>) -> Vec<String> {
    let first: Vec<Option<String>> =
        texts.iter().map(|(text, _)| plain(text).filter(|name| taken.insert(identifier(name)))).collect();
    let mut tried = std::collections::HashMap::<String, usize>::new();
    let mut numbered = |(text, otherwise): &(&str, String)| {
        let stem: String = of(text).as_ref().unwrap_or(otherwise).chars().take(LONGEST).collect();
        let number = tried.entry(stem.clone()).or_default();
        loop {
            *number += 1;
            let name = if *number == 1 { stem.clone() } else { format!("{stem}-{number}") };
            if taken.insert(identifier(&name)) {
                return name;
            }
        }
    };
    first.into_iter().zip(texts).map(|(name, text)| name.unwrap_or_else(|| numbered(text))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_name_never_takes_a_plain_one() {
        let texts =
            ["Strike", "Strike", "Strike!", "Strike 2", "???", "Sun", "Miller's Cat!", "Crème Cart", "a_b", "a b"];
        let names = distinct(&texts.map(|it| (it, "card".into())), &mut ["sun".into()].into());
        assert_eq!(names.join(" "), "strike strike-3 strike-4 strike-2 card sun-2 millers-cat crème-cart a_b a-b-2");
    }
}
