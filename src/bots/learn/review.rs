//! All that there is to say of what was learned.

use indexmap::IndexMap;

use super::{Course, Halt, Learner, Rival, Trial};

/// How many things that matter are named, and the least weight of one beside that of the first.
const NAMED: usize = 10;
const SLIGHT: f64 = 0.1;

pub struct Review {
    pub games: u64,
    pub positions: u64,
    pub against_random: Trial,
    pub against_greedy: Trial,
    pub against_search: Trial,
    pub against_less_effort: Trial,
    /// In the ruleset's words. The first has the weight 1 or -1, and what hurts has a negative one.
    pub matters: Vec<(String, f64)>,
}

impl Learner<'_> {
    pub fn review(&self, course: Course) -> Result<Review, Halt> {
        let lesson = self.lesson(course)?;
        let mut named = IndexMap::new();
        for &(term, influence) in lesson.influences.iter().filter(|(_, influence)| *influence != 0) {
            if let Some(words) = term.described(self.rules.spec()) {
                named.entry(words).or_insert(f64::from(influence));
            }
        }
        let greatest = named.first().map_or(1.0, |(_, influence)| influence.abs());
        let weighed = named.into_iter().map(|(words, influence)| (words, influence / greatest));
        Ok(Review {
            games: lesson.games,
            positions: lesson.positions,
            against_random: self.trial(course, Rival::Random)?,
            against_greedy: self.trial(course, Rival::Greedy)?,
            against_search: self.trial(course, Rival::Search)?,
            against_less_effort: self.trial(course, Rival::LessEffort)?,
            matters: weighed.filter(|(_, weight)| weight.abs() >= SLIGHT).take(NAMED).collect(),
        })
    }
}
