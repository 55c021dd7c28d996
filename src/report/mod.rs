//! Studies and games as text, JSON and self-contained web pages.

mod charts;
mod json;
mod lesson;
mod page;
mod plot;
mod profile;
mod replay;
mod review;
mod study;
mod text;
mod tuning;
mod worth;

pub use lesson::LessonReport;
pub use profile::Profile;
pub use replay::{Commentary, ReplayPage};
pub use worth::WorthReport;

use crate::diagnostic::prose;
use crate::lab::{Plan, Study};

/// A result in each of its forms.
pub trait Report {
    /// With colour codes, which `anstream` strips where they are not wanted.
    fn text(&self) -> String;

    /// It holds no timings, so that equal runs give equal bytes.
    fn json(&self) -> serde_json::Value;

    fn page(&self) -> String;
}

impl Report for Study {
    fn text(&self) -> String {
        text::text(self)
    }

    fn json(&self) -> serde_json::Value {
        json::json(self)
    }

    fn page(&self) -> String {
        study::study_page(self)
    }
}

/// "1000 games, greedy in every seat, seed 1"
fn method(plan: &Plan) -> String {
    let games = prose::counted(plan.games as usize, "game");
    match (plan.is_of_people(), plan.sides.len()) {
        (true, _) => format!("{games} from records"),
        (_, 1) => format!("{games}, {}, seed {}", plan.players(), plan.seed),
        _ => format!("{games} a side on the same deals, {}, seed {}", plan.players(), plan.seed),
    }
}

const WIDENED: &str = "Changes of rates are in percentage points. The intervals are widened for the number of figures, \
                       so that all of them hold together 95% of the time.";

const LADDER: &str = "Each bot takes one seat among those of the rung below, and is held against one of them in that seat, on \
                      the same deals.";
