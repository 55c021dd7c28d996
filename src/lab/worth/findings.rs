//! A few plain sentences on which kinds are too strong, and which are dead.

use super::{KindWorth, Ranking, Way};
use crate::diagnostic::prose;
use crate::lab::stats::{self, ALPHA, median};
use crate::lab::{Study, Summary};

/// The most kinds that a sentence names with their figures.
const NAMED: usize = 3;
/// A kind is mostly left unplayed at this share, if that is also well above the usual one.
const IDLE: f64 = 0.5;
/// With fewer games, that a kind was never chosen says little.
const ENOUGH: u64 = 100;

impl Study {
    pub fn worth_findings(&self, ranking: &Ranking) -> Vec<String> {
        let Some(summary) = self.summaries().next() else { return Vec::new() };
        let mut sentences =
            Vec::from_iter([summary.aimlessness(), summary.trouble(), summary.stalling()].into_iter().flatten());
        if ranking.kinds.iter().all(|kind| !kind.was_tried) {
            sentences.push(
                "No kind was dealt to a seat or chosen instead of another, so there is no worth to measure.".into(),
            );
            return sentences;
        }
        sentences.extend(ranking.footing(&summary));
        sentences.extend(ranking.extremes());
        sentences.extend(ranking.against_cost());
        sentences.extend(ranking.shunned().filter(|_| self.worth.plain >= ENOUGH));
        sentences.extend(ranking.idle());
        sentences.extend(ranking.untold());
        sentences.push(self.caveat());
        sentences
    }
}

/// "a (+5.0), b (+3.1) and 4 more"
fn listed(figures: Vec<(&str, String)>) -> Option<String> {
    let more = figures.len().checked_sub(NAMED + 2).map(|more| format!("{} more", more + 2));
    let named = figures.iter().take(if more.is_some() { NAMED } else { usize::MAX });
    let named = named.map(|(name, figure)| format!("{name} ({figure})"));
    (!figures.is_empty()).then(|| prose::all_of(named.chain(more)))
}

impl Ranking<'_> {
    pub fn unit(&self) -> &'static str {
        if self.is_by_score { "points of score" } else { "points of win rate" }
    }

    fn footing(&self, summary: &Summary) -> Option<String> {
        let same = if summary.ruleset.seats.len() == 1 { "result" } else { "winners" };
        match () {
            () if self.is_by_score => Some(format!("Every game had the same {same}, so worth is in points of score.")),
            () if self.is_foregone => {
                Some(format!("Every game had the same {same}, so no kind can be seen to matter."))
            }
            () => None,
        }
    }

    fn extremes(&self) -> Vec<String> {
        let told: Vec<_> = self.kinds.iter().filter_map(|kind| Some((kind.name, kind.worth()?))).collect();
        let critical = stats::critical(ALPHA / told.len().max(1) as f64);
        let clear = |sign: f64| {
            let clear = told.iter().filter(|(_, worth)| sign * worth.value > critical * worth.error());
            Vec::from_iter(clear.map(|(name, worth)| (*name, format!("{:+.1}", worth.value))))
        };
        let (above, mut below) = (clear(1.0), clear(-1.0));
        below.reverse();
        if above.is_empty() && below.is_empty() && !told.is_empty() {
            let luck = critical * median(told.iter().map(|(_, worth)| worth.error()));
            return vec![format!(
                "No kind is clearly better or worse than what a seat might have had instead; among so many, {luck:.1} {} could be luck.",
                self.unit()
            )];
        }
        let [most, least] = if self.is_by_score { ["Adding most", "Adding least"] } else { ["Strongest", "Weakest"] };
        let sentence = |(which, kinds)| Some(format!("{which}, in {}: {}.", self.unit(), listed(kinds)?));
        [(most, above), (least, below)].into_iter().filter_map(sentence).collect()
    }

    fn against_cost(&self) -> Vec<String> {
        let Some((line, cost)) = self.line.as_ref().zip(self.cost) else { return Vec::new() };
        let far = |sign: f64| {
            let offsets = self.kinds.iter().zip(&line.offsets).filter_map(|(kind, it)| Some((kind.name, (*it)?)));
            let mut far: Vec<_> = offsets.filter(|(_, it)| it.is_far && sign * it.above > 0.0).collect();
            far.sort_by(|a, b| b.1.above.abs().total_cmp(&a.1.above.abs()));
            listed(far.into_iter().map(|(name, it)| (name, format!("{:+.1} off the line", it.above))).collect())
        };
        let sentence = |(how, sign)| Some(format!("Worth far {how} than is usual for the {cost}: {}.", far(sign)?));
        let sentences: Vec<_> = [("more", 1.0), ("less", -1.0)].into_iter().filter_map(sentence).collect();
        if sentences.is_empty() {
            vec![format!("No kind is clearly far from what is usual for its {cost}.")]
        } else {
            sentences
        }
    }

    fn shunned(&self) -> Option<String> {
        let is_shunned = |it: &&KindWorth| {
            it.chosen == 0.0 && it.ways.first().is_some_and(|it| matches!(it.way, Way::Chosen | Way::Named))
        };
        let names: Vec<_> = self.kinds.iter().filter(is_shunned).map(|kind| kind.name).collect();
        (!names.is_empty()).then(|| format!("Left to themselves, the bots never chose {}.", prose::either(names)))
    }

    /// A kind that is good to hold is not dead for lying in a hand.
    fn idle(&self) -> Option<String> {
        let least = IDLE.max(1.5 * median(self.kinds.iter().filter_map(|kind| kind.unplayed)));
        let is_poor = |kind: &&KindWorth| kind.worth().is_some_and(|worth| worth.low <= 0.0);
        let mut idle: Vec<_> =
            self.kinds.iter().filter(is_poor).filter_map(|it| Some((it.name, it.unplayed?))).collect();
        idle.retain(|(_, share)| *share >= least);
        idle.sort_by(|a, b| b.1.total_cmp(&a.1));
        let figures = idle.into_iter().map(|(name, share)| (name, format!("{:.0}%", 100.0 * share)));
        Some(format!("Mostly left unplayed: {}.", listed(figures.collect())?))
    }

    fn untold(&self) -> Vec<String> {
        let names = |was_tried: bool| {
            let untold = self.kinds.iter().filter(|kind| kind.ways.is_empty() && kind.was_tried == was_tried);
            Some(prose::either(untold.map(|kind| kind.name))).filter(|names| !names.is_empty())
        };
        let never = names(false).map(|it| {
            format!("The games cannot tell the worth of {it}: no seat is dealt one, or has the choice of one.")
        });
        let seldom = names(true)
            .filter(|_| !self.is_foregone)
            .map(|it| format!("There are too few games to tell the worth of {it}."));
        never.into_iter().chain(seldom).collect()
    }
}
