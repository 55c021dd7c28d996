//! The moves on offer, as a tree of their words.

use indexmap::IndexMap;

/// What may follow the words chosen so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// The words so far are a move as they stand.
    pub is_whole: bool,
    /// In the order of the offers.
    pub next: IndexMap<String, Choices>,
}

impl<Words: IntoIterator<Item = String>> FromIterator<Words> for Choices {
    fn from_iter<I: IntoIterator<Item = Words>>(moves: I) -> Self {
        let mut root = Self::default();
        for words in moves {
            words.into_iter().fold(&mut root, |node, word| node.next.entry(word).or_default()).is_whole = true;
        }
        root
    }
}

impl Choices {
    /// How many moves it holds.
    pub fn count(&self) -> usize {
        usize::from(self.is_whole) + self.next.values().map(Self::count).sum::<usize>()
    }

    /// The next words, with neighbours that go on alike as one branch.
    pub fn branches(&self) -> Vec<(Vec<&str>, &Self)> {
        let next: Vec<_> = self.next.iter().collect();
        let runs = next.chunk_by(|a, b| a.1 == b.1);
        runs.map(|run| (run.iter().map(|(word, _)| word.as_str()).collect(), run[0].1)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_go_on_alike_share_a_branch() {
        let moves = ["put fire a1", "put fire b2", "put ice a1", "put ice b2", "put ghost a1", "bid", "bid 2"];
        let choices: Choices = moves.iter().map(|made| made.split(' ').map(String::from)).collect();
        let branches: Vec<_> = choices.next["put"].branches().into_iter().map(|(words, _)| words).collect();
        assert_eq!(branches, [vec!["fire", "ice"], vec!["ghost"]]);
        assert_eq!((choices.count(), choices.next["bid"].is_whole, choices.next["put"].is_whole), (7, true, false));
    }
}
