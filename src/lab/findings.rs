//! A few plain sentences on what stands out in a playtest.

use super::row::{OTHERS, STARTER};
use super::stats::{self, ALPHA};
use super::{Summary, Topic};
use crate::diagnostic::prose;

/// With fewer games, that something never happened says little.
const ENOUGH: u64 = 100;

impl Summary<'_> {
    pub fn findings(&self) -> Vec<String> {
        let sentences = [
            self.trouble(),
            self.stalling(),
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

    /// Who wins most and who least, if the gap is more than luck among so many.
    fn extremes<'n>(&self, topic: Topic, names: &[&'n str]) -> Option<(&'n str, &'n str)> {
        let wins = |name: &&&str| self.tally.ledger.hits(topic, name);
        let (most, least) = (names.iter().max_by_key(wins)?, names.iter().min_by_key(wins)?);
        let (high, low, pairs) = (wins(&most) as f64, wins(&least) as f64, names.len() * (names.len() - 1) / 2);
        (high - low > stats::critical(ALPHA / pairs.max(1) as f64) * (high + low).sqrt()).then_some((most, least))
    }

    fn seat_edge(&self) -> Option<String> {
        let seats = Some(self.names(Topic::Seats)).filter(|seats| seats.len() > 1 && self.tally.ledger.finished > 0)?;
        if self.plan.rivals().len() > 1 && !self.plan.rotate {
            return Some(
                "Each bot kept its seat, so a seat's edge cannot be told from a bot's; `--rotate` parts them.".into(),
            );
        }
        let Some((most, least)) = self.extremes(Topic::Seats, &seats) else {
            return Some("No seat has a clear edge.".into());
        };
        let starts = self.tally.ledger.names(Topic::Starts).eq([most]);
        let aside = if starts { ", which always starts," } else { "" };
        let (high, low) = (self.share(Topic::Seats, most), self.share(Topic::Seats, least));
        Some(format!("Seat {most}{aside} has an edge: it wins {high} of games, and {least} {low}."))
    }

    fn starter_edge(&self) -> Option<String> {
        let ledger = &self.tally.ledger;
        if self.names(Topic::Starts).is_empty() || ledger.finished == 0 {
            return None;
        }
        let (lead, share) = (self.tally.starter_lead.mean(ledger.games, ALPHA), self.share(Topic::FirstTurn, STARTER));
        let verdict = match lead.excludes_zero() && ledger.games >= 10 {
            false => "makes no clear difference",
            true if lead.value > 0.0 => "is an edge",
            true => "is a handicap",
        };
        let others = if self.outline.seats.len() == 2 { "the other seat" } else { "one of the other seats" };
        let rest = self.share(Topic::FirstTurn, OTHERS);
        Some(format!("Going first {verdict}: the starter wins {share} of games, and {others} {rest}."))
    }

    fn bot_edge(&self) -> Option<String> {
        let bots = self.names(Topic::Bots);
        // A bot with more seats than another wins more for that alone.
        let seats = |bot: &str| self.plan.bots.iter().filter(|it| *it == bot).count();
        if !self.plan.rotate || bots.iter().any(|bot| seats(bot) != seats(bots[0])) || bots.is_empty() {
            return None;
        }
        Some(self.extremes(Topic::Bots, &bots).map_or("No bot is clearly the stronger.".into(), |(most, least)| {
            let (high, low) = (self.share(Topic::Bots, most), self.share(Topic::Bots, least));
            format!("The bot {most} is stronger than {least}: it wins {high} of games, against {low}.")
        }))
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
        let unused: Vec<_> = self.outline.actions.iter().filter(|it| ledger.hits(Topic::Actions, it) == 0).collect();
        let list = prose::either(unused.iter().map(|action| format!("\"{action}\"")));
        (!unused.is_empty() && ledger.finished >= ENOUGH).then(|| format!("Nobody ever played {list}."))
    }
}

impl super::Plan {
    pub(super) fn caveat(&self) -> String {
        if self.bots.is_empty() {
            return "This holds for the people who played; the intervals take each game to be independent.".into();
        }
        format!("This holds for {}. Other bots, and people, may play differently.", self.players())
    }
}
