//! What an edit did: differences between sides that played the same seeds.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::result::{COMEBACKS, FAILED, OTHERS, STARTER, UNFINISHED, WON};
use super::stats::{self, ALPHA, Sums};
use super::tally::Ledger;
use super::{Estimate, Study, Summary, Topic};
use crate::diagnostic::prose;

/// The part of the risk of a false alarm that is spent on who wins, which is the first question and the
/// noisiest. All other figures share the rest.
const WINNING_SHARE: f64 = 0.9;
/// The mean of fewer games is too far from normal to be judged.
const FEWEST: u64 = 10;
/// The most sentences on clear differences other than in who wins and how soon.
const LESSER_FINDINGS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// In every pair of games.
    Same,
    Unclear,
    Higher,
    Lower,
}

impl Verdict {
    pub fn is_clear(self) -> bool {
        matches!(self, Self::Higher | Self::Lower)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Same => "the same",
            Self::Unclear => "no clear difference",
            Self::Higher => "higher",
            Self::Lower => "lower",
        }
    }
}

/// One figure on two sides.
#[derive(Clone, Debug)]
pub struct Contrast {
    pub topic: Topic,
    pub name: String,
    pub base: f64,
    pub value: f64,
    /// Its interval is widened for the number of comparisons.
    pub difference: Estimate,
    /// The 95% interval of this difference, taken alone.
    pub alone: Estimate,
    pub verdict: Verdict,
    /// The games a side that would make an unclear difference of this size clear.
    pub games_to_settle: Option<u64>,
}

/// A side against the first.
pub struct Comparison<'a> {
    pub base: Summary<'a>,
    pub side: Summary<'a>,
    pub contrasts: Vec<Contrast>,
    /// The pairs of games of which both ended.
    finished: u64,
}

struct Pairing<'a> {
    base: Summary<'a>,
    side: Summary<'a>,
    ledger: &'a Ledger,
    /// The same, split by learner. Empty if no bot learned.
    by_learner: &'a [Ledger],
}

impl<'a> Pairing<'a> {
    fn is_team_game(&self) -> bool {
        self.base.is_one_team() && self.side.is_one_team()
    }

    fn figures(&self) -> Vec<(Topic, &'a str)> {
        let mut figures = Vec::new();
        for topic in Topic::ALL.into_iter().filter(|&topic| self.ledger.count(topic) > 0) {
            // Whole points cannot be taken from half points.
            if self.base.unit(topic, "") != self.side.unit(topic, "") {
                continue;
            }
            // Leads that are told in different ways differ for that alone.
            if matches!(topic, Topic::Lead | Topic::Suspense) && self.base.tally.yardstick != self.side.tally.yardstick
            {
                continue;
            }
            let (ours, theirs) = (self.base.names(topic), self.side.names(topic));
            let needs_both = matches!(topic, Topic::Seats | Topic::Scores | Topic::FirstTurn);
            let is_shared = |name: &str| !needs_both || ours.contains(&name) && theirs.contains(&name);
            // These follow from the others.
            let is_derived = |name| match (topic, name) {
                (Topic::Results, WON) => !self.is_team_game(),
                (Topic::Seats, _) => self.is_team_game(),
                _ => (topic, name) == (Topic::FirstTurn, OTHERS),
            };
            let names: IndexSet<&str> = ours.iter().chain(&theirs).copied().collect();
            figures.extend(
                names.into_iter().filter(|name| is_shared(name) && !is_derived(*name)).map(|name| (topic, name)),
            );
        }
        figures
    }

    /// How many different tests are made of who wins, or of the rest. Figures that never differ are no test,
    /// and those that move as one, like the wins of two seats that cannot draw, are a single test.
    fn tests(&self, winning: bool) -> usize {
        let sums = self.figures().into_iter().filter(|(topic, _)| topic.is_about_winning() == winning);
        let sums = sums.map(|(topic, name)| self.ledger.sums(topic, name)).filter(|sums| sums.squares > 0);
        sums.map(|sums| (sums.total.unsigned_abs(), sums.squares)).collect::<BTreeSet<_>>().len()
    }

    fn contrast(&self, topic: Topic, name: &str, alpha: f64) -> Contrast {
        let (sums, count) = (self.ledger.sums(topic, name), self.ledger.count(topic));
        let estimate = if topic.is_rate() { Sums::paired_rates } else { Sums::mean };
        let groups = self.by_learner.iter().map(|it| (it.sums(topic, name).total as f64, it.count(topic) as f64));
        let (groups, unit): (Vec<_>, _) =
            (groups.filter(|(_, games)| *games > 0.0).collect(), self.base.unit(topic, name));
        let [difference, alone] = [alpha, ALPHA].map(|alpha| {
            let plain = estimate(&sums, count, alpha);
            let reach = if topic.is_rate() { 1.0 } else { f64::INFINITY };
            let margin = stats::margin_among(&groups, alpha).unwrap_or(0.0);
            let (low, high) = ((plain.value - margin).max(-reach), (plain.value + margin).min(reach));
            Estimate { low: plain.low.min(low), high: plain.high.max(high), ..plain }.scaled(unit)
        });
        let verdict = match difference.excludes_zero() && count >= FEWEST {
            _ if sums.squares == 0 => Verdict::Same,
            false => Verdict::Unclear,
            true if difference.value > 0.0 => Verdict::Higher,
            true => Verdict::Lower,
        };
        let games = stats::games_to_settle(sums.total as f64 / count as f64, sums.deviation(count), alpha);
        // More games do nothing about the luck of learning.
        let games_to_settle = games.filter(|&games| verdict == Verdict::Unclear && games > count && groups.is_empty());
        let [base, value] = match self.ledger.paired_base(topic, name) {
            Some(base) => [base * unit, base * unit + difference.value],
            None => [self.base, self.side].map(|side| side.figure(topic, name).estimate.value),
        };
        Contrast { topic, name: name.into(), base, value, difference, alone, verdict, games_to_settle }
    }
}

impl Study {
    /// Each later side against the first. The chance of any false "higher" or "lower" in all of them is at most 5%.
    pub fn comparisons(&self) -> Vec<Comparison<'_>> {
        let Some(base) = self.summaries().next() else { return Vec::new() };
        let sides = self.summaries().skip(1).zip(&self.differences).enumerate();
        let by_learner = |at: usize| self.by_learner.get(at).map_or(&[][..], |ledgers| ledgers);
        let pairings: Vec<_> =
            sides.map(|(at, (side, ledger))| Pairing { base, side, ledger, by_learner: by_learner(at) }).collect();
        let tests = |winning| pairings.iter().map(|pairing| pairing.tests(winning)).sum::<usize>().max(1) as f64;
        let (winning, rest) = (ALPHA * WINNING_SHARE / tests(true), ALPHA * (1.0 - WINNING_SHARE) / tests(false));
        let mut comparisons = Vec::new();
        for pairing in &pairings {
            let contrast = |(topic, name): (Topic, _)| {
                pairing.contrast(topic, name, if topic.is_about_winning() { winning } else { rest })
            };
            let contrasts = pairing.figures().into_iter().map(contrast).collect();
            comparisons.push(Comparison { base, side: pairing.side, contrasts, finished: pairing.ledger.finished });
        }
        comparisons
    }
}

impl Contrast {
    /// Whether it is about who wins, or how soon.
    fn is_main(&self) -> bool {
        self.topic <= Topic::Results || (self.topic, &*self.name) == (Topic::Length, super::result::MOVES)
    }

    /// The change, as a share of the larger value.
    fn size(&self) -> f64 {
        self.difference.value.abs() / self.base.abs().max(self.value.abs())
    }

    /// "red's share of wins"
    fn subject(&self) -> String {
        let name = &self.name;
        match self.topic {
            Topic::Seats | Topic::FirstTurn | Topic::Bots => format!("{name}'s win rate"),
            Topic::Results if name == FAILED => "the share of games with a script error".into(),
            Topic::Results => format!("the share of games {name}"),
            Topic::Endings => format!("the share of games that end \"{name}\""),
            Topic::Starts => format!("the share of games that {name} starts"),
            Topic::Length => format!("the number of {name}"),
            Topic::Scores => format!("{name}'s score"),
            Topic::Actions | Topic::Kinds => format!("the use of `{name}`"),
            Topic::Measures => format!("the measure \"{name}\""),
            Topic::Choices => "the share of moves that are forced".into(),
            Topic::Lead => "the number of lead changes".into(),
            Topic::Suspense if name == COMEBACKS => "the share of wins that are comebacks".into(),
            Topic::Suspense => "the point at which the winner is settled".into(),
        }
    }
}

impl Comparison<'_> {
    pub fn findings(&self) -> Vec<String> {
        let (base, side) = (self.base.label, self.side.label);
        if self.contrasts.iter().all(|it| it.verdict == Verdict::Same) {
            return vec![format!("Every figure of {side} was the same as that of {base}, in every game.")];
        }
        let (main, mut lesser): (Vec<&Contrast>, _) =
            self.contrasts.iter().filter(|it| it.verdict.is_clear()).partition(|it| it.is_main());
        let mut sentences = Vec::new();
        if main.is_empty() && lesser.is_empty() {
            sentences.push(format!("There is no clear difference between {base} and {side}."));
        }
        // With more players each wins less, which is no news.
        let has_same_seats = self.base.ruleset.seats.len() == self.side.ruleset.seats.len();
        if !has_same_seats {
            sentences.extend(self.side.seat_edge().map(|edge| format!("With {side}: {edge}")));
        }
        let is_news = |it: &&Contrast| match it.topic {
            Topic::Seats => has_same_seats,
            Topic::FirstTurn => has_same_seats && self.starter_varies(),
            _ => true,
        };
        lesser.sort_by(|a, b| b.size().total_cmp(&a.size()));
        let untold = lesser.len().saturating_sub(LESSER_FINDINGS);
        for it in main.into_iter().filter(is_news).chain(lesser.into_iter().take(LESSER_FINDINGS)) {
            let way = if it.verdict == Verdict::Higher { "rises" } else { "falls" };
            let (from, to) = (it.topic.spell(it.base), it.topic.spell(it.value));
            sentences.push(format!("With {side}, {} {way} from {from} to {to}.", it.subject()));
        }
        if untold > 0 {
            sentences.push(format!("With {side}, the table has {}.", prose::counted(untold, "more clear difference")));
        }
        sentences.extend(self.open_question().filter(|_| has_same_seats));
        if [self.base, self.side].iter().any(|it| it.tally.ledger.finished != self.finished) && self.finished > 0 {
            let pairs = prose::counted(self.finished as usize, "pair");
            sentences.push(format!("Length and scores are compared over the {pairs} of games in which both ended."));
        }
        sentences
    }

    /// Otherwise the starter's figures only repeat a seat's.
    fn starter_varies(&self) -> bool {
        [self.base, self.side].iter().any(|side| !side.names(Topic::Starts).is_empty())
    }

    /// A difference in who wins that may be luck, and what would settle it.
    fn open_question(&self) -> Option<String> {
        let winning = || self.contrasts.iter().filter(|it| it.topic.is_about_winning());
        let settled = winning().any(|it| it.verdict.is_clear());
        let open = winning().filter(|it| it.verdict == Verdict::Unclear && (!settled || it.name == STARTER));
        // Where the seats take turns to start, the starter's edge is the question.
        let interest =
            |it: &Contrast| (self.starter_varies() && it.name == STARTER, it.difference.value.abs().to_bits());
        let it = open.rev().max_by_key(|it| interest(it))?;
        let (change, range) =
            (it.topic.spell_change(it.difference.value), it.topic.spell_change_interval(it.difference));
        let more =
            it.games_to_settle.map(|games| format!(" If that gap is real, about {games} games a side would show it."));
        let (side, subject) = (self.side.label, it.subject());
        Some(format!(
            "With {side}, {subject} shows no clear difference: {change} points ({range}).{}",
            more.unwrap_or_default()
        ))
    }

    /// Games that do not end are nobody's win, so unequal shares of them move every other rate.
    pub fn warning(&self) -> Option<String> {
        let it = self.contrasts.iter().find(|it| (it.topic, &*it.name) == (Topic::Results, UNFINISHED))?;
        let [base, side] = [(self.base, it.base), (self.side, it.value)]
            .map(|(of, share)| format!("{} with {}", it.topic.spell(share), of.label));
        (it.alone.excludes_zero() || it.difference.value.abs() >= 0.01).then(|| {
            format!(
                "the sides leave different shares of games unfinished, {base} and {side}, which skews the other figures"
            )
        })
    }
}

impl Study {
    /// What stands out in a playtest or in its comparisons, and whom that holds for.
    pub fn findings(&self, comparisons: &[Comparison]) -> Vec<String> {
        let alone = self.summaries().filter(|_| comparisons.is_empty()).flat_map(|summary| summary.findings());
        let doubt = |side: Summary| Some(format!("With {}: {}", side.label, side.aimlessness()?));
        let doubts = self.summaries().filter(|_| !comparisons.is_empty()).filter_map(doubt);
        let changes = comparisons.iter().flat_map(Comparison::findings);
        alone.chain(doubts).chain(self.edges_by_bot()).chain(changes).chain([self.caveat()]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::result::End;
    use super::super::{GameResult, Plan, RulesetInfo, Shard};
    use super::*;
    use crate::game::Rules;
    use crate::spec::{Seat, Seats, Settings};
    use crate::state::Rng;

    /// The hardest case: even games that the shared seeds do nothing to pair, a starter drawn by lot,
    /// and further figures that are pure noise. `edge` is in points, for the second side's first seat.
    fn simulated(ruleset: &RulesetInfo, edge: usize, rng: &mut Rng) -> Study {
        let (sides, bots) = (vec![("a".into(), ruleset.clone()), ("b".into(), ruleset.clone())], vec!["random".into()]);
        let plan = Plan { sides, bots, games: 2000, ..Plan::default() };
        let mut study = Study::new(plan, Shard::WHOLE);
        for _ in 0..2000 {
            study.add(&[0, edge].map(|edge| {
                let mut result = GameResult::default();
                let winners = Seats::only(Seat::at((rng.below(100) >= 48 + edge).into()));
                result.end =
                    End::Finished { winners, is_lost: false, reason: ["this", "that", "other"][rng.below(3)].into() };
                result.starter = Some(Seat::at(rng.below(2)));
                [result.moves, result.turns, result.choices] = [60, 20, 900].map(|most| 1 + rng.below(most) as u64);
                result
            }));
        }
        study
    }

    fn share_of_runs(edge: usize, found: impl Fn(&Contrast) -> bool) -> f64 {
        const RUNS: usize = 2000;
        let ruleset = RulesetInfo::of(&Rules::open("tic-tac-toe", &Settings::default()).unwrap());
        let mut rng = Rng::new(1, 0);
        let mut finds = || simulated(&ruleset, edge, &mut rng).comparisons()[0].contrasts.iter().any(&found);
        (0..RUNS).filter(|_| finds()).count() as f64 / RUNS as f64
    }

    #[test]
    #[ignore = "slow: .ci/run runs it"]
    fn five_points_are_found_four_times_in_five() {
        let power = share_of_runs(5, |it| it.topic == Topic::Seats && it.verdict.is_clear());
        println!("found in {power} of runs");
        assert!(power >= 0.8, "{power}");
    }

    #[test]
    #[ignore = "slow: .ci/run runs it"]
    fn equal_sides_are_called_different_about_once_in_twenty() {
        let alarms = share_of_runs(0, |it| it.verdict.is_clear());
        println!("false alarms in {alarms} of runs");
        // 5%, and two standard errors of this experiment.
        assert!(alarms <= 0.06, "{alarms}");
    }
}
