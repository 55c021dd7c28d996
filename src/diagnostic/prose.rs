//! Small pieces of English that messages share.

use std::fmt::Display;

/// The candidate that `word` is most likely a slip for.
pub fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    if length > 64 {
        return None;
    }
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let (short, long) = if candidate.len() < word.len() { (&candidate, &word) } else { (&word, &candidate) };
        let allowed = (length / 3).clamp(usize::from(length > 1), 3);
        let close = (candidate.len() <= 256).then(|| strsim::damerau_levenshtein(&word, &candidate));
        close.filter(|&edits| edits <= allowed).or((short.len() >= 3 && long.starts_with(short.as_str())).then_some(4))
    };
    let scored = candidates.into_iter().filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    scored.min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate)
}

/// "did you mean `x`?", or else what there is to choose from.
pub fn suggest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let candidates: Vec<S> = candidates.into_iter().collect();
    let names = || candidates.iter().map(AsRef::as_ref);
    match nearest(word, names()) {
        Some(name) => Some(format!("did you mean `{name}`?")),
        None if candidates.is_empty() => None,
        None => Some(format!("choose from {}", either(names()))),
    }
}

/// "a, b or c"
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items, "or")
}

/// "a, b and c"
pub fn all_of(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items, "and")
}

fn join(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    const SHOWN: usize = 20;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > SHOWN + 1 {
        let rest = items.drain(SHOWN..).count();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        None => String::new(),
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// "1 move", "2 moves"
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_finds_its_word_and_a_stranger_does_not() {
        assert_eq!(nearest("ampel", ["pear", "ample"]), Some("ample"));
        assert_eq!(nearest("stra", ["pear", "strawberry"]), Some("strawberry"));
        assert_eq!(nearest("stone", ["pear", "plum"]), None);
    }

    #[test]
    fn lists_read_as_english() {
        assert_eq!(either([5, 7, 9]), "5, 7 or 9");
        assert_eq!(all_of(["a"]), "a");
    }
}
