//! A race of settings on the same deals. Round by round they get more games, and those that are clearly behind drop out.

use super::dial::{self, Setting};
use super::field::Field;
use super::reading::Miss;

/// The games of the first round. A kind's worth takes more to tell at all.
const FIRST: u64 = 100;
const FIRST_FOR_WORTH: u64 = 400;
/// A setting is behind if it misses by so many standard errors more than the best.
const BEHIND: f64 = 1.8;
/// Settings that are this near all aims are equals, and the smallest change among them wins.
const EQUAL: f64 = 0.75;
/// The race ends early if that one is no further than this, by so many standard errors.
const FAIR: f64 = 1.5;
const SURE: f64 = 2.5;
/// So many settings may go the whole way; at half the games twice as many, and so on.
const FINALISTS: u64 = 4;
/// Settings whose games have been the very same for so long are taken to be the same.
const SAME: u64 = 300;

struct Runner {
    setting: Setting,
    miss: Miss,
}

/// The games of a first look at a setting.
pub fn first_round(field: &Field) -> u64 {
    let usual = if field.is_about_worth() { FIRST_FOR_WORTH } else { FIRST };
    usual.min(field.most.div_ceil(4))
}

/// The winner. None if no setting could be played.
pub fn run(field: &mut Field, mut settings: Vec<Setting>) -> Option<Setting> {
    settings.sort_by(|a, b| dial::change(field.dials, a).total_cmp(&dial::change(field.dials, b)));
    let (mut games, mut dropped) = (first_round(field), Vec::new());
    loop {
        field.play(&settings, games);
        let runners = standings(field, &settings);
        let Some(best) = runners.iter().map(|it| it.miss).min_by(|a, b| a.likely().total_cmp(&b.likely())) else {
            // All that were left have broken, so the others get another chance.
            return (!dropped.is_empty()).then(|| run(field, dropped)).flatten();
        };
        let is_equal = |miss: Miss| miss.worst <= EQUAL && miss.error <= 3.0 * best.error + 0.1;
        let is_behind = |miss: Miss| miss.size - best.size > BEHIND * (miss.error.powi(2) + best.error.powi(2)).sqrt();
        let mut left: Vec<&Runner> = runners.iter().filter(|it| is_equal(it.miss) || !is_behind(it.miss)).collect();
        let nearest = left.iter().position(|it| it.miss.likely() == best.likely());
        let at = left.iter().position(|it| is_equal(it.miss)).or(nearest).unwrap_or(0);
        let leader = left[at];
        let is_settled = at == 0 && is_equal(leader.miss) && leader.miss.worst + SURE * leader.miss.error <= FAIR;
        if is_settled || left.len() == 1 || games >= field.most || field.crew.is_stopped() {
            return Some(leader.setting.clone());
        }
        games = (games + games.div_ceil(2)).min(field.most);
        // Half the places go to the smallest changes, and the rest to the nearest.
        let places = (FINALISTS * field.most / games) as usize;
        let rank = |it: &Runner| if it.setting == leader.setting { -1.0 } else { it.miss.likely() };
        if let Some(rest) = left.get_mut(places / 2..) {
            rest.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        }
        left.truncate(places);
        dropped.extend(settings.extract_if(.., |setting| left.iter().all(|it| it.setting != *setting)));
    }
}

/// Those that can still be played, without any that only repeats the games of a smaller change.
fn standings(field: &Field, settings: &[Setting]) -> Vec<Runner> {
    let playing =
        settings.iter().filter_map(|setting| Some((setting, field.candidate(setting).filter(|it| it.games() > 0)?)));
    let playing: Vec<_> = playing.collect();
    let repeats = |at: usize| {
        playing[at].1.games() >= SAME && playing[..at].iter().any(|(_, it)| it.has_same_games(playing[at].1))
    };
    let runner = |at: usize| Runner { setting: playing[at].0.clone(), miss: field.miss(playing[at].1) };
    (0..playing.len()).filter(|&at| !repeats(at)).map(runner).collect()
}
