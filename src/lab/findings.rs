//! A few plain sentences on what stands out in a playtest.

use super::result::{STARTER, WON};
use super::stats::{self, ALPHA};
use super::{Summary, Topic};
use crate::diagnostic::prose;

/// With fewer games, that something never happened says little.
const ENOUGH: u64 = 100;
/// Where luck alone could make a gap of this many points, there is no telling.
const HOPELESS: f64 = 25.0;

impl Summary<'_> {
    pub fn findings(&self) -> Vec<String> {
        let sentences = [
            self.trouble(),
            self.stalling(),
            self.idle_seats(),
            self.seat_edge(),
            self.starter_edge(),
            self.bot_edge(),
            self.drawishness(),
            self.length(),
            self.neglect(),
        ];
        sentences.into_iter().flatten().collect()
    }

    fn share(&self, topic: Topic, name: &str) -> String {
        topic.spell(self.figure(topic, name).estimate.value)
    }

    /// "3 of 1000 games"
    fn some_games(&self, count: u64) -> Option<String> {
        (count > 0).then(|| format!("{count} of {}", prose::counted(self.tally.ledger.games as usize, "game")))
    }

    fn trouble(&self) -> Option<String> {
        Some(format!("A script error stopped {}.", self.some_games(self.errors())?))
    }

    fn stalling(&self) -> Option<String> {
        let games = self.some_games(self.unfinished())?;
        let when = if self.plan.bots.is_empty() {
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

    /// Who wins most and who least; or if that gap may be luck among so many, the points that luck could make.
    fn extremes<'n>(&self, topic: Topic, names: &[&'n str]) -> Result<(&'n str, &'n str), f64> {
        let wins = |name: &&str| self.tally.ledger.hits(topic, name);
        let most = names.iter().copied().max_by_key(wins).unwrap_or_default();
        let least = names.iter().copied().min_by_key(wins).unwrap_or_default();
        let (high, low, pairs) = (wins(&most) as f64, wins(&least) as f64, names.len() * (names.len() - 1) / 2);
        let luck = stats::critical(ALPHA / pairs.max(1) as f64) * (high + low).max(1.0).sqrt();
        if high - low > luck { Ok((most, least)) } else { Err(100.0 * luck / self.tally.ledger.games as f64) }
    }

    pub(super) fn seat_edge(&self) -> Option<String> {
        let seats = Some(self.names(Topic::Seats)).filter(|seats| seats.len() > 1 && self.tally.ledger.finished > 0)?;
        if self.is_one_team() {
            return Some(format!(
                "The seats win or lose together, and win {} of games.",
                self.share(Topic::Results, WON)
            ));
        }
        if self.plan.rivals().len() > 1 && !self.plan.rotate {
            return Some(
                "Each bot kept its seat, so a seat's edge cannot be told from a bot's; `--rotate` parts them.".into(),
            );
        }
        let (most, least) = match self.extremes(Topic::Seats, &seats) {
            Ok(extremes) => extremes,
            Err(HOPELESS..) => return Some("There are too few games to tell whether a seat has an edge.".into()),
            Err(luck) => {
                return Some(format!("No seat has a clear edge; a gap of up to {luck:.1} points could be luck."));
            }
        };
        let starts = self.tally.ledger.names(Topic::Starts).eq([most]);
        let aside = if starts { ", which always starts," } else { "" };
        let (high, low) = (self.share(Topic::Seats, most), self.share(Topic::Seats, least));
        Some(format!("Seat {most}{aside} has an edge: it wins {high} of games, and {least} {low}."))
    }

    fn starter_edge(&self) -> Option<String> {
        let ledger = &self.tally.ledger;
        if self.names(Topic::Starts).is_empty() || self.names(Topic::FirstTurn).is_empty() || ledger.finished == 0 {
            return None;
        }
        let (lead, others) = (self.tally.starter_lead.mean(ledger.games, ALPHA), self.ruleset.seats.len() as f64 - 1.0);
        let verdict = match lead.excludes_zero() && ledger.games >= 10 {
            false if ledger.games < 10 || 100.0 * (lead.high - lead.value) / others >= HOPELESS => {
                return Some("There are too few games to tell whether going first matters.".into());
            }
            false => "makes no clear difference",
            true if lead.value > 0.0 => "is an edge",
            true => "is a handicap",
        };
        let starter = self.figure(Topic::FirstTurn, STARTER).estimate.value;
        let [share, rest] = [starter, (starter - lead.value / others).max(0.0)].map(|it| Topic::FirstTurn.spell(it));
        let who = if self.ruleset.seats.len() == 2 { "the other seat" } else { "each other seat on average" };
        Some(format!("Going first {verdict}: the starter wins {share} of games, and {who} {rest}."))
    }

    fn bot_edge(&self) -> Option<String> {
        let bots = self.names(Topic::Bots);
        // A bot with more seats than another wins more for that alone.
        let seats = |bot: &str| self.plan.bots.iter().filter(|it| *it == bot).count();
        if !self.plan.rotate
            || bots.iter().any(|bot| seats(bot) != seats(bots[0]))
            || bots.is_empty()
            || self.is_one_team()
        {
            return None;
        }
        Some(match self.extremes(Topic::Bots, &bots) {
            Ok((most, least)) => {
                let (high, low) = (self.share(Topic::Bots, most), self.share(Topic::Bots, least));
                format!("The bot {most} is stronger than {least}: it wins {high} of games, against {low}.")
            }
            Err(HOPELESS..) => "There are too few games to tell which bot is the stronger.".into(),
            Err(_) => "No bot is clearly the stronger.".into(),
        })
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

    fn neglect(&self) -> Option<String> {
        let ledger = &self.tally.ledger;
        let unused: Vec<_> = self.ruleset.actions.iter().filter(|it| ledger.hits(Topic::Actions, it) == 0).collect();
        let list = prose::either(unused.iter().map(|action| format!("\"{action}\"")));
        (!unused.is_empty() && ledger.finished >= ENOUGH).then(|| format!("Nobody ever played {list}."))
    }
}

impl super::Plan {
    pub(super) fn caveat(&self) -> String {
        if self.bots.is_empty() {
            return "This holds for the people who played; the intervals take each game to be independent.".into();
        }
        let is_aimless =
            self.bots.iter().any(|bot| bot.starts_with("greedy")) && self.sides.iter().any(|(_, it)| !it.evaluates);
        let warning = match is_aimless {
            true => "The script has no `evaluate`, so greedy is nearly random: add one, or try `--bots mcts:200`.",
            false => "Other bots, and people, may play differently.",
        };
        format!("This holds for {}. {warning}", self.players())
    }
}
