//! A few plain sentences on what stands out in a playtest.

use super::result::FORCED;
use super::stats;
use super::study::LEARNERS;
use super::{Summary, Topic};
use crate::diagnostic::prose;

/// With fewer games, that something never happened says little.
const ENOUGH: u64 = 100;

impl Summary<'_> {
    pub fn findings(&self) -> Vec<String> {
        let sentences = [
            self.aimlessness(),
            self.bots_in_seats(),
            self.trouble(),
            self.stalling(),
            self.idle_seats(),
            self.seat_edge(),
            self.starter_edge(),
            self.bot_edge(),
            self.drawishness(),
            self.length(),
            self.suspense(),
            self.compulsion(),
            self.skill(),
            self.neglect(),
        ];
        sentences.into_iter().flatten().collect()
    }

    pub(super) fn share(&self, topic: Topic, name: &str) -> String {
        topic.spell(self.figure(topic, name).estimate.value)
    }

    /// "3 of 1000 games"
    fn some_games(&self, count: u64) -> Option<String> {
        (count > 0).then(|| format!("{count} of {}", prose::counted(self.tally.ledger.games as usize, "game")))
    }

    pub(super) fn trouble(&self) -> Option<String> {
        Some(format!("A script error stopped {}.", self.some_games(self.errors())?))
    }

    pub(super) fn stalling(&self) -> Option<String> {
        let games = self.some_games(self.unfinished())?;
        let when = if self.plan.is_of_people() {
            "the record stopped".into()
        } else {
            format!("stopped at {} moves", self.plan.max_moves)
        };
        Some(format!("{games} had not ended when {when}; they count as neither won nor drawn."))
    }

    fn idle_seats(&self) -> Option<String> {
        let is_so = self.tally.solos == self.tally.ledger.games && self.ruleset.seats.len() > 1;
        is_so
            .then(|| "In every game, only one seat moved. The turn passes when the script calls `g.end_turn()`.".into())
    }

    fn drawishness(&self) -> Option<String> {
        let draws = stats::rate(self.draws(), self.tally.ledger.games);
        (draws.low > 0.25).then(|| format!("Draws are common: {} of games.", Topic::Results.spell(draws.value)))
    }

    fn length(&self) -> Option<String> {
        let [short, middle, long] = [0.1, 0.5, 0.9].map(|share| self.tally.length_within(share));
        let (short, middle, long) = (short?, prose::counted(middle? as usize, "move"), long?);
        let range =
            if short == long { String::new() } else { format!(", and four in five take from {short} to {long}") };
        Some(format!("A typical game takes {middle}{range}."))
    }

    fn compulsion(&self) -> Option<String> {
        let forced = self.figure(Topic::Choices, FORCED).estimate;
        (forced.low > 0.4).then(|| {
            format!("{} of moves are forced: they are the only legal one.", Topic::Choices.spell(forced.value))
        })
    }

    fn neglect(&self) -> Option<String> {
        let ledger = &self.tally.ledger;
        let unused: Vec<_> = self.ruleset.actions.iter().filter(|it| ledger.hits(Topic::Actions, it) == 0).collect();
        let list = prose::either(unused.iter().map(|action| format!("\"{action}\"")));
        (!unused.is_empty() && ledger.finished >= ENOUGH).then(|| format!("Nobody ever played {list}."))
    }
}

impl super::Study {
    /// Where the sides differ in their bots: whether each finds the same edge.
    pub(super) fn edges_by_bot(&self) -> Vec<String> {
        let sides = || self.summaries().filter(|_| !self.plan.bots_by_side.is_empty());
        let edges = |side: Summary| {
            let edges = [side.seat_edge(), side.starter_edge()].into_iter().flatten();
            Vec::from_iter(edges.map(|edge| format!("With {}: {edge}", side.label)))
        };
        let favoured: Vec<_> = sides().filter_map(|side| Some((side.favourite()?, side.label))).collect();
        let verdict = favoured.first().map(|&(seat, _)| match favoured.iter().all(|(other, _)| *other == seat) {
            false => "These bots do not agree on a seat's edge, so it comes from how they play.".into(),
            true if favoured.len() == sides().count() => format!("The edge of {seat} holds for all of these bots."),
            true => {
                let bots = prose::all_of(favoured.iter().map(|(_, bot)| bot));
                format!("The edge of {seat} is clear only with {bots}.")
            }
        });
        verdict.into_iter().chain(sides().flat_map(edges)).collect()
    }

    pub(super) fn caveat(&self) -> String {
        let plan = &self.plan;
        if plan.is_of_people() {
            return "This holds for the people who played; the intervals take each game to be independent.".into();
        }
        let is_aimless = plan
            .bots
            .iter()
            .chain(&plan.bots_by_side)
            .any(|bot| bot.starts_with("greedy") && !self.learners.contains(bot))
            && plan.sides.iter().any(|(_, it)| !it.evaluates);
        let warning = match is_aimless {
            true => {
                "The script has no `evaluate`, so greedy sees only wins and losses: try `--bots greedy:learned` or `--bots mcts:200`."
            }
            false => "Other bots, and people, may play differently.",
        };
        let learners = prose::all_of(&self.learners);
        let learning = match (self.learners.is_empty(), self.by_learner.is_empty()) {
            (true, _) => String::new(),
            (false, true) => format!(" Positions were judged by what {learners} learned from self-play."),
            (false, false) => format!(
                " Each side was learned {LEARNERS} times over by {learners}, and the intervals allow for the luck of that."
            ),
        };
        format!("This holds for {}.{learning} {warning}", plan.players())
    }
}
