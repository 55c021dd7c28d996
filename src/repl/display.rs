//! The screen of a game in progress, and the pauses that keep its secrets.

use super::console::{Erase, Input};
use super::{Halt, Mode, Session};
use crate::diagnostic::prose;
use crate::game::{Act, Ply};
use crate::scene::text::{self, BOLD, Block, DIM, PLAIN, WIDTH, paint};
use crate::scene::{self, Faces};
use crate::spec::{Seat, Seats};
use crate::state::{Event, Recall, View, Viewer};

/// The plies that a screen tells even if they are no news.
const RECENT: usize = 3;
/// More plies than this never fit a screen.
const MOST_TOLD: usize = 60;
/// More legal moves than this are shown by their forms.
const MOVES_LISTED: usize = 6;

impl Session {
    /// Whether pieces that are turned back stay in view anyway.
    fn never_forgets(&self) -> bool {
        self.options.aid || self.viewer() == Viewer::Referee
    }

    pub(super) fn past_faces(&self) -> Faces {
        if self.never_forgets() { Faces::Told } else { Faces::Forgotten }
    }

    /// The position once the pieces that the last move turned back have gone out of sight.
    fn settled_view(&self, viewer: Viewer) -> View {
        let mut position = self.game.position().clone();
        position.end_glimpses();
        View::of(self.game.spec(), &position, viewer, self.recall())
    }

    /// The index of the first ply that a screen tells: the seat's own last move, or earlier.
    fn first_told(&self, viewer: Viewer) -> usize {
        let (plies, seat) =
            (self.game.plies(), if let Viewer::Seat(seat) = viewer { Some(seat) } else { self.game.to_move() });
        let is_own = |ply: &Ply| matches!(ply.act, Act::Move(mover, _) if Some(mover) == seat);
        let news = plies.iter().rev().take(MOST_TOLD).position(is_own).map_or(MOST_TOLD, |age| age + 1);
        plies.len().saturating_sub(news.max(RECENT))
    }

    /// The plies from `first` on. Those from `fresh` on give the faces of what they turned up.
    fn stories(&self, viewer: Viewer, first: usize, fresh: usize) -> Vec<Block> {
        let (spec, plies) = (self.game.spec(), self.game.plies().iter().enumerate().skip(first));
        let told =
            |(at, ply)| scene::paragraph(spec, ply, viewer, if at >= fresh { Faces::Told } else { self.past_faces() });
        plies.filter(|(_, ply)| ply.act != Act::Setup || !ply.events.is_empty()).map(told).collect()
    }

    /// Title, position, what happened and `status`, with as much of the story as the terminal has room for.
    fn compose(&mut self, view: &View, fresh: usize, status: Block) -> String {
        let (rows, spec) = (self.console.rows(), self.game.spec());
        let position = scene::position(spec, view);
        let mut foot: Block =
            self.notices.drain(..).flat_map(|notice| text::wrap(&paint(BOLD, &notice), WIDTH)).collect();
        foot.extend(self.save_fault.as_ref().map(|_| paint(BOLD, "The game is not being saved; try `save FILE`.")));
        foot.extend(status);
        let mut stories = self.stories(view.viewer, self.first_told(view.viewer).min(fresh), fresh);
        // The title and the prompt take a line each.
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
    fn status(&mut self) -> Block {
        let Some(mover) = self.game.to_move() else {
            let next = (self.mode == Mode::Terminal)
                .then(|| paint(DIM, "`new` plays again, `undo` goes back, `quit` leaves."));
            return scene::result(&self.game).into_iter().flatten().chain(next).collect();
        };
        let name = scene::seat(self.game.spec(), mover);
        if self.bot_to_move().is_some() {
            let doing =
                if self.bots_wait { "is to move; Enter lets its bot go on." } else { "is thinking; Ctrl-C stops it." };
            return vec![format!("{name} {doing}")];
        }
        if !self.may_see_moves() {
            return vec![format!("{name} to move.")];
        }
        let prompt = self.game.prompt().map(|prompt| paint(PLAIN, &format!(": {prompt}"))).unwrap_or_default();
        let (spec, legal) = (self.game.spec(), self.game.legal());
        let forms: indexmap::IndexSet<String> = match legal.len() {
            ..=MOVES_LISTED => legal.iter().map(|made| made.spelt(spec)).collect(),
            _ => legal
                .iter()
                .map(|made| made.action)
                .collect::<indexmap::IndexSet<_>>()
                .iter()
                .map(|&it| spec.action(it).usage())
                .collect(),
        };
        let choices = prose::either(forms.iter().map(|form| format!("`{}`", paint(BOLD, form))));
        let choices = match legal.len() {
            0 => "No move is legal here; `undo` the last edit, or make another.".into(),
            1 => format!("Enter plays {choices}."),
            2..=MOVES_LISTED => format!("Type {choices}."),
            count => format!("Type {choices}; `moves` lists all {count}."),
        };
        [text::wrap(&format!("{name} to move{prompt}."), WIDTH), text::wrap(&choices, WIDTH)].concat()
    }

    /// Shows the position to whoever may see it now, and then what was waiting to be said.
    pub(super) fn show(&mut self) -> Result<(), Halt> {
        match self.mode {
            Mode::Json => self.warnings.append(&mut self.notices),
            Mode::Piped => {
                let (viewer, first) = (self.viewer(), std::mem::replace(&mut self.told, self.game.plies().len()));
                let mut head: Block = self.notices.drain(..).map(|notice| paint(PLAIN, &notice)).collect();
                head.extend(self.stories(viewer, first, first).concat());
                let is_news = first < self.told;
                let view = if is_news { self.game.view(viewer, self.recall()) } else { self.settled_view(viewer) };
                let position = scene::position(self.game.spec(), &view);
                let status = if self.bot_to_move().is_some() { Block::new() } else { self.status() };
                self.console.write(&format!("{}{position}{}", text::join(&head), text::join(&status)))?;
            }
            Mode::Terminal => {
                let status = self.status();
                let screen = self.compose(&self.settled_view(self.viewer()), usize::MAX, status);
                self.console.draw(std::mem::replace(&mut self.erase, Erase::Screen), &screen)?;
            }
        }
        self.flush_warnings();
        Ok(())
    }

    pub(super) fn flush_warnings(&mut self) {
        std::mem::take(&mut self.warnings).iter().for_each(|warning| self.console.warn(warning));
    }

    /// Keeps what was just turned back on the screen until Enter.
    pub(super) fn show_glimpses(&mut self) -> Result<(), Halt> {
        let (viewer, length) = (self.viewer(), self.game.plies().len());
        let slot = if let Viewer::Seat(seat) = viewer { seat.index() } else { self.glimpsed.len() - 1 };
        let fresh = std::mem::replace(&mut self.glimpsed[slot], length);
        if self.mode != Mode::Terminal || self.never_forgets() || !self.has_glimpse(viewer, fresh) {
            return Ok(());
        }
        if self.has_glimpse(Viewer::Public, fresh) {
            // Everyone at the screen has had their look.
            self.glimpsed.fill(length);
        }
        let status = vec![paint(BOLD, "Remember what you see, then press Enter.")];
        let screen = self.compose(&self.game.view(viewer, Recall::Nothing), fresh, status);
        self.console.draw(self.erase, &screen)?;
        self.erase = Erase::Scrollback;
        self.pause()
    }

    /// Whether the plies from `fresh` on showed the viewer a piece that has gone out of sight again.
    fn has_glimpse(&self, viewer: Viewer, fresh: usize) -> bool {
        let (spec, plies) = (self.game.spec(), self.game.plies().get(fresh..).unwrap_or_default());
        let mut events = plies.iter().flat_map(|ply| &ply.events).filter_map(|event| event.seen_by(viewer, spec));
        let mut shown = Vec::new();
        let went_back = events.any(|event| match event {
            Event::Turned { piece, cell } => {
                shown.extend(piece.kind().map(|_| cell));
                false
            }
            Event::TurnedBack { cell } => shown.contains(&cell),
            _ => false,
        });
        went_back || (!plies.is_empty() && self.game.view(viewer, Recall::Nothing).glimpsed().next().is_some())
    }

    /// Gives the screen to the person who is to move, waiting first if that would show their secrets.
    pub(super) fn hand_over(&mut self) -> Result<(), Halt> {
        let mover = self.game.to_move().filter(|&seat| self.seating.people.contains(seat));
        let is_over = self.game.to_move().is_none() && self.mode == Mode::Terminal;
        if !self.is_shared() || mover == self.seating.seated || (mover.is_none() && !is_over) {
            return Ok(());
        }
        let leaving = self.seating.seated.take();
        if self.mode == Mode::Terminal {
            self.console.forget();
            self.completions.set(Default::default());
            if leaving.is_some() && self.has_private_secrets() {
                self.erase = Erase::Scrollback;
            }
            if let Some(seat) = mover.filter(|&seat| self.has_own_secrets(seat)) {
                let name = scene::seat(self.game.spec(), seat);
                let status = vec![format!("Pass the keyboard to {name}. Press Enter when only {name} is looking.")];
                let screen = self.compose(&self.settled_view(Viewer::Public), usize::MAX, status);
                self.console.draw(std::mem::replace(&mut self.erase, Erase::Screen), &screen)?;
                self.pause()?;
            }
        }
        self.seating.seated = mover;
        self.show_glimpses()
    }

    /// Whether a seat's screen would hold anything that not everyone knows.
    fn has_own_secrets(&self, seat: Seat) -> bool {
        let (spec, own) = (self.game.spec(), Viewer::Seat(seat));
        let is_private = |viewers: Seats| viewers.contains(seat) && viewers != spec.everyone();
        let position = |viewer| scene::position(spec, &self.game.view(viewer, Recall::Nothing));
        let stories = |viewer| self.stories(viewer, self.first_told(own), self.glimpsed[seat.index()]);
        // What is not drawn can still show in the legal moves.
        spec.zone_ids().any(|zone| is_private(spec.zone(zone).viewers) && self.game.position().size(zone) > 0)
            || spec.vars.iter().any(|var| var.holders().any(|it| is_private(var.seen_by.viewers(it, spec.everyone()))))
            || position(own) != position(Viewer::Public)
            || stories(own) != stories(Viewer::Public)
    }

    /// Waits for Enter. Whatever else is typed is dropped, except the wish to leave.
    fn pause(&mut self) -> Result<(), Halt> {
        loop {
            match self.console.read("")? {
                Input::Line(line) if line.trim_start_matches(':').eq_ignore_ascii_case("quit") => {
                    return Err(Halt::Quit);
                }
                Input::Line(_) => return Ok(()),
                Input::Interrupted => self.console.warn("Enter goes on; Ctrl-D leaves."),
                Input::Changed => self.must_reload = true,
                Input::End => return Err(Halt::Quit),
            }
        }
    }
}
