//! The screen of a game in progress.

use indexmap::IndexSet;

use super::layout::wrap;
use super::sitting::Sitting;
use crate::diagnostic::prose;
use crate::room::Update;
use crate::scene::text::{self, BOLD, Block, DIM, PLAIN, WIDTH, paint};
use crate::scene::{self, terminal};
use crate::spec::Spec;
use crate::state::{Move, Viewer};

/// The plies that a screen tells even if they are no news.
const RECENT: usize = 3;
/// More plies than this never fit a screen.
const MOST_TOLD: usize = 60;
/// More legal moves than this are shown by their forms.
const MOVES_LISTED: usize = 6;

/// The first ply that a screen tells: the seat's own last move, or earlier.
pub fn first_told(update: &Update) -> usize {
    let seat = if let Viewer::Seat(seat) = update.viewer() { Some(seat) } else { update.to_move() };
    let age = update.movers().rev().take(MOST_TOLD).position(|mover| mover.is_some() && mover == seat);
    update.ply_count().saturating_sub(age.map_or(MOST_TOLD, |age| age + 1).max(RECENT))
}

/// Title, position, what happened, the notices and `status`, with as much of the story as `rows` have room for.
/// With `fresh`, what the plies from there on turned back is still in sight.
pub fn compose(sitting: &mut Sitting, rows: usize, fresh: Option<usize>, status: Block) -> String {
    let mut foot: Block = sitting.messages.notices.drain(..).flat_map(|it| wrap(&paint(BOLD, &it), WIDTH)).collect();
    let (update, spec) = (sitting.update(), sitting.update().spec());
    let scene = update.scene(&if fresh.is_some() { update.view() } else { update.settled_view() });
    foot.extend(update.save_fault().map(|_| paint(BOLD, "The game is not being saved; try `save FILE`.")));
    foot.extend(status);
    let fresh = fresh.unwrap_or(usize::MAX);
    let mut stories = update.story(first_told(&update).min(fresh).max(update.first_eventful()), fresh);
    // The title and the prompt take a line each. Cards' texts give way to the last story, and a line of the one before.
    let latest = stories.last().map_or(0, Vec::len) + usize::from(stories.len() > 1);
    let position = terminal::position_within(&scene, rows.saturating_sub(foot.len() + 2 + latest));
    let room = rows.saturating_sub(position.lines().count() + foot.len() + 2);
    let height = |stories: &[Block]| stories.iter().map(Vec::len).sum::<usize>();
    // The two blank lines give way only to the last two plies, which are often the seat's own and the reply.
    while stories.len() > 1 && height(&stories) + if stories.len() > 2 { 2 } else { 0 } > room {
        stories.remove(0);
    }
    let gap = if height(&stories) + 2 > room { "" } else { "\n" };
    let (title, tip) = (scene::title(spec), "`help` explains; Tab completes");
    let tip = if text::width(&title) + tip.len() < WIDTH {
        text::pad_left(&paint(DIM, tip), WIDTH - text::width(&title))
    } else {
        String::new()
    };
    let stories = text::join(&stories.concat());
    format!("{title}{tip}\n{gap}{position}{gap}{stories}{}", text::join(&foot))
}

/// Whose move it is and what they may do, or how the game ended.
pub fn status(sitting: &mut Sitting) -> Block {
    let viewer = sitting.viewer();
    let prompt = if sitting.public().is_bots_turn() { None } else { sitting.room.prompt_for(viewer) };
    let update = sitting.update();
    let Some(mover) = update.to_move() else { return update.result().unwrap_or_default() };
    let name = scene::seat(update.spec(), mover);
    match update.legal() {
        _ if update.is_bots_turn() && update.do_bots_wait() => {
            vec![format!("{name} is to move; Enter lets its bot go on.")]
        }
        _ if update.is_bots_turn() => vec![format!("{name} is thinking; Ctrl-C stops it.")],
        None => vec![format!("{name} to move.")],
        Some(legal) => {
            let prompt = prompt.map(|prompt| paint(PLAIN, &format!(": {prompt}"))).unwrap_or_default();
            let stop = if prompt.ends_with(['.', '?', '!']) { "" } else { "." };
            [wrap(&format!("{name} to move{prompt}{stop}"), WIDTH), wrap(&choices(update.spec(), legal), WIDTH)]
                .concat()
        }
    }
}

fn choices(spec: &Spec, legal: &[Move]) -> String {
    let forms: IndexSet<String> = match legal.len() {
        ..=MOVES_LISTED => legal.iter().map(|made| made.spelt(spec)).collect(),
        _ => {
            let actions: IndexSet<_> = legal.iter().map(|made| made.action).collect();
            actions.into_iter().map(|action| spec.action(action).usage()).collect()
        }
    };
    let choices = prose::either(forms.iter().map(|form| format!("`{}`", paint(BOLD, form))));
    match legal.len() {
        0 => "No move is legal here; `undo` the last edit, or make another.".into(),
        1 => format!("Enter plays {choices}."),
        2..=MOVES_LISTED => format!("Type {choices}."),
        count => format!("Type {choices}; `moves` lists all {count}."),
    }
}
