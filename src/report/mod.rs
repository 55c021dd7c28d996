//! Studies and games as text, JSON and self-contained web pages.

mod charts;
mod json;
mod lesson;
mod page;
mod replay;
mod study;
mod text;

pub use json::json;
pub use lesson::LessonReport;
pub use replay::ReplayPage;
pub use study::study_page;
pub use text::text;

use crate::diagnostic::prose;
use crate::lab::Plan;

/// "1000 games, greedy in every seat, seed 1"
fn method(plan: &Plan) -> String {
    let games = prose::counted(plan.games as usize, "game");
    match (plan.bots.is_empty(), plan.sides.len()) {
        (true, _) => format!("{games} from records"),
        (_, 1) => format!("{games}, {}, seed {}", plan.players(), plan.seed),
        _ => format!("{games} a side on the same deals, {}, seed {}", plan.players(), plan.seed),
    }
}

const WIDENED: &str = "Changes of rates are in percentage points. The intervals are widened for the number of figures, \
                       so that all of them hold together 95% of the time.";
