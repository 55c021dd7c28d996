//! A few plain sentences on a game that was reviewed.

use super::{Judgement, Review, Step};
use crate::diagnostic::prose;
use crate::spec::Seat;
use crate::state::Viewer;

/// Less luck than this share of a win is not worth a sentence.
const LUCKY: f64 = 0.1;

/// One seat's game. Losses and luck are in shares of a win.
pub struct Account {
    pub seat: Seat,
    /// Its moves that were not forced.
    pub choices: usize,
    pub mistakes: usize,
    /// By those mistakes.
    pub loss: f64,
    /// None if the game had none.
    pub luck: Option<f64>,
}

impl Review {
    /// For each seat whose moves were judged.
    pub fn accounts(&self) -> Vec<Account> {
        let account = |seat: Seat| {
            let own = || self.judged().filter(move |(_, mover, _)| *mover == seat).map(|(.., it)| it);
            let mistakes = || own().filter(|it| it.is_mistake);
            Account {
                seat,
                choices: own().filter(|it| !it.is_forced).count(),
                mistakes: mistakes().count(),
                loss: mistakes().fold(0.0, |sum, it| sum + it.loss),
                luck: self.luck_of(seat).map(|(_, luck)| luck).reduce(|a, b| a + b),
            }
        };
        let is_judged = |seat: &Seat| [Viewer::Referee, Viewer::Seat(*seat)].contains(&self.viewer);
        self.rules.spec().everyone().iter().filter(is_judged).map(account).collect()
    }

    fn luck_of(&self, seat: Seat) -> impl Iterator<Item = (&Step, f64)> {
        self.steps.iter().filter_map(move |step| Some((step, step.luck?[seat.index()].into())))
    }

    pub fn findings(&self) -> Vec<String> {
        let mut accounts = self.accounts();
        accounts.sort_by_key(|it| !self.has_lost(it.seat));
        let play = accounts.iter().map(|account| self.play_of(account));
        // Where nothing is hidden, one seat's luck is the mirror of its one rival's.
        let is_mirror = matches!(accounts[..], [Account { luck: Some(a), .. }, Account { luck: Some(b), .. }] if (a + b).abs() < 0.01);
        let luck = accounts.iter().take(if is_mirror { 1 } else { usize::MAX });
        play.chain(luck.filter_map(|account| self.fortune_of(account))).chain([self.caveat()]).collect()
    }

    fn has_lost(&self, seat: Seat) -> bool {
        self.winners
            .is_some_and(|winners| !winners.contains(seat) && (!winners.is_empty() || self.ends_with_nothing(seat)))
    }

    fn ends_with_nothing(&self, seat: Seat) -> bool {
        self.steps.last().and_then(|last| last.chances).is_some_and(|chances| chances[seat.index()] == 0.0)
    }

    fn play_of(&self, account: &Account) -> String {
        let (spec, seat) = (self.rules.spec(), account.seat);
        let name = spec.seat_name(seat);
        let mistakes = || self.judged().filter(|(_, mover, it)| *mover == seat && it.is_mistake);
        let Some((step, _, worst)) = mistakes().max_by(|a, b| a.2.loss.total_cmp(&b.2.loss)) else {
            let clear = if self.judged().all(|(_, mover, it)| mover != seat || it.is_exact) { "" } else { "clear " };
            let end = if self.has_lost(seat) { ", and still lost" } else { "" };
            return format!("{name} made no {clear}mistake in {}{end}.", prose::counted(account.choices, "choice"));
        };
        let told = |step: &Step, it: &Judgement| {
            let (made, best) = (self.spell(step), it.best.spelt(spec));
            format!("move {}: `{made}` gave away {:.0}% of a win, and `{best}` was best", step.number, 100.0 * it.loss)
        };
        // A game is lost by the mistake that was never made good.
        let is_final = |(step, ..): &(&Step, Seat, &Judgement)| {
            let later = self.steps.iter().filter(|later| later.number >= step.number).filter_map(|later| later.chances);
            later
                .map(|chances| f64::from(chances[seat.index()]))
                .all(|chance| chance < 0.5 * self.chance_before(step, seat))
        };
        match mistakes().filter(|_| self.has_lost(seat)).filter(|it| it.2.loss >= LUCKY).find(is_final) {
            Some((step, _, it)) => format!("{name} lost the game at {}.", told(step, it)),
            None if account.mistakes == 1 => format!("{name}'s one mistake was {}.", told(step, worst)),
            None => format!("The worst of {name}'s {} mistakes was {}.", account.mistakes, told(step, worst)),
        }
    }

    fn chance_before(&self, step: &Step, seat: Seat) -> f64 {
        let before = self.steps.iter().rfind(|earlier| earlier.number < step.number).and_then(|it| it.chances);
        before.map_or(0.0, |chances| chances[seat.index()].into())
    }

    fn fortune_of(&self, account: &Account) -> Option<String> {
        let (name, luck) = (self.rules.spec().seat_name(account.seat), account.luck?);
        let Some((step, most)) = self
            .luck_of(account.seat)
            .max_by(|a, b| (luck * a.1).total_cmp(&(luck * b.1)))
            .filter(|_| luck.abs() >= LUCKY)
        else {
            return Some(format!("{name}'s luck about evened out."));
        };
        let (verb, when) = (
            if luck > 0.0 { "brought" } else { "cost" },
            match step.number {
                0 => "in the setup".into(),
                number => format!("at move {number}"),
            },
        );
        Some(format!(
            "Luck {verb} {name} {:.0}% of a win in all, with the most {when}: {:.0}%.",
            100.0 * luck.abs(),
            100.0 * most.abs()
        ))
    }

    fn caveat(&self) -> String {
        let (exact, all) = (
            self.judged().filter(|(.., it)| it.is_exact && !it.is_forced).count(),
            self.judged().filter(|(.., it)| !it.is_forced).count(),
        );
        let how = "from what its seat knew";
        match exact {
            _ if exact == all => "Every choice was solved, so the losses are exact.".into(),
            0 => format!(
                "Each move was judged by the bot {}, {how}. Other bots, and people, may judge differently.",
                self.bot
            ),
            _ => format!(
                "{exact} of {all} choices were solved exactly. Each other move was judged by the bot {}, {how}; other bots, and people, may judge differently.",
                self.bot
            ),
        }
    }
}
