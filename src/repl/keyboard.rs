//! A terminal's line editor, and drawing around it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use rustyline::config::Configurer;
use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{CompletionType, Config, ExternalPrinter};

use super::complete::Completions;
use super::input::Input;
use super::layout::{write_error, write_out};
use crate::diagnostic::Source;

const HISTORY_LINES: usize = 1000;
/// Two presses of Enter that are closer than this are one slip of the finger.
const DOUBLE_PRESS: Duration = Duration::from_millis(300);
const BRACKETED_PASTE: [&str; 2] = ["\x1b[?2004h", "\x1b[?2004l"];

type Editor = rustyline::Editor<Completions, FileHistory>;
type Typed = (Box<Editor>, rustyline::Result<String>);

/// How much of the screen is erased before drawing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Erase {
    Screen,
    /// What has scrolled off too, since it holds secrets.
    Scrollback,
}

pub struct Keyboard {
    /// None while another thread reads a line with it.
    editor: Option<Box<Editor>>,
    typed: (Sender<Typed>, Receiver<Typed>),
    /// Writes above a line that is being typed.
    printer: Option<Box<dyn ExternalPrinter>>,
    /// The lines that anyone may see again, and their file.
    lasting: (FileHistory, Option<PathBuf>),
    /// The editor holds other lines, which are to go as soon as it is back.
    must_forget: bool,
    rows: usize,
}

impl Keyboard {
    /// `is_interrupted` says whether anything will be written while a line is being typed.
    pub fn open(completions: Completions, history: Option<PathBuf>, is_interrupted: bool) -> io::Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LINES);
        let config = config.map_err(io::Error::other)?.build();
        let mut kept = FileHistory::with_config(&config);
        _ = history.as_ref().map(|file| kept.load(file));
        let mut editor = Box::new(Editor::with_config(config).map_err(io::Error::other)?);
        editor.set_helper(Some(completions));
        let printer = is_interrupted.then(|| editor.create_external_printer().ok()).flatten();
        let printer = printer.map(|it| Box::new(it) as Box<dyn ExternalPrinter>);
        let (editor, lasting) = (Some(editor), (kept, history));
        let mut keyboard = Self { editor, typed: channel(), printer, lasting, must_forget: false, rows: 24 };
        keyboard.forget();
        Ok(keyboard)
    }

    pub fn rows(&mut self) -> usize {
        if let Some((_, rows)) = self.editor.as_mut().and_then(|editor| editor.dimensions()) {
            self.rows = rows.into();
        }
        self.rows
    }

    pub fn read(&mut self, prompt: &str) -> io::Result<Input> {
        let typed = match self.editor.take() {
            Some(editor) => read_line(editor, prompt),
            None => self.typed.1.recv().map_err(io::Error::other)?,
        };
        Ok(self.take_back(typed))
    }

    /// None if no line is finished in that time. The next read goes on with it.
    pub fn read_within(&mut self, prompt: &'static str, time: Duration) -> io::Result<Option<Input>> {
        if let Some(editor) = self.editor.take() {
            let sender = self.typed.0.clone();
            std::thread::Builder::new().spawn(move || _ = sender.send(read_line(editor, prompt)))?;
        }
        Ok(self.typed.1.recv_timeout(time).ok().map(|typed| self.take_back(typed)))
    }

    /// A line that was typed ahead, or that comes too soon after the last to be an answer to a new screen.
    /// None once the keys are quiet.
    pub fn read_early(&mut self) -> io::Result<Option<Input>> {
        // Terminals mark a paste only while a prompt stands, and none does before [`Self::read_answer`].
        self.editor.iter_mut().for_each(|editor| editor.enable_bracketed_paste(false));
        self.read_within("", DOUBLE_PRESS)
    }

    /// The line that answers a screen which was drawn after [`Self::read_early`].
    pub fn read_answer(&mut self) -> io::Result<Input> {
        let [on, off] = if self.editor.is_none() && !is_dumb() { BRACKETED_PASTE } else { ["", ""] };
        self.write_after(on, "")?;
        let input = self.read("")?;
        self.write_after(off, "").map(|()| input)
    }

    fn take_back(&mut self, (mut editor, typed): Typed) -> Input {
        editor.enable_bracketed_paste(true);
        self.editor = Some(editor);
        if self.must_forget {
            self.forget();
        }
        match typed {
            // Several lines pasted at once are a chain.
            Ok(line) => Input::Line(chain(&Source::new("", line.trim()).text)),
            Err(ReadlineError::Interrupted) => Input::Interrupted,
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Input::Line(char::REPLACEMENT_CHARACTER.into())
            }
            Err(_) => Input::End,
        }
    }

    /// Lets the arrow keys bring a line back: for good if it is `lasting`, else until [`Self::forget`].
    pub fn remember(&mut self, line: &str, lasting: bool) {
        // A history that cannot be kept is no reason to interrupt a game.
        _ = self.editor.as_mut().map(|editor| editor.add_history_entry(line));
        let (kept, file) = &mut self.lasting;
        if let (true, Some(file)) = (lasting && kept.add(line).is_ok(), file) {
            _ = file.parent().map(std::fs::create_dir_all);
            _ = kept.append(file);
        }
    }

    /// Drops the lines that only their typist may see.
    pub fn forget(&mut self) {
        self.must_forget = self.editor.is_none();
        let Some(editor) = &mut self.editor else { return };
        _ = editor.clear_history();
        self.lasting.0.iter().for_each(|line| _ = editor.add_history_entry(line));
    }

    pub fn write(&mut self, text: &str) -> io::Result<()> {
        self.write_after("", text)
    }

    /// Starts a new screen.
    pub fn draw(&mut self, erase: Erase, text: &str) -> io::Result<()> {
        let codes = match erase {
            _ if is_dumb() => "\n".repeat(if erase == Erase::Screen { 1 } else { 100 }),
            Erase::Screen => "\x1b[H\x1b[2J".into(),
            Erase::Scrollback => "\x1b[H\x1b[2J\x1b[3J".into(),
        };
        self.write_after(&codes, text)
    }

    /// `codes` are sent even where colours are not wanted.
    fn write_after(&mut self, codes: &str, text: &str) -> io::Result<()> {
        if let (None, Some(printer)) = (&self.editor, &mut self.printer) {
            let is_plain = anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never;
            let text = if is_plain { crate::scene::text::unstyled(text) } else { text.into() };
            return printer.print(format!("{codes}{text}")).map_err(io::Error::other);
        }
        io::stdout().write_all(codes.as_bytes())?;
        write_out(text)
    }

    /// Writes a line to standard error, unless that would run into a line that is being typed.
    pub fn warn(&mut self, text: &str) {
        if self.editor.is_none() { _ = self.write(&format!("{text}\n")) } else { write_error(text) }
    }
}

fn read_line(mut editor: Box<Editor>, prompt: &str) -> Typed {
    let typed = editor.readline(prompt);
    (editor, typed)
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

/// Lines as one. Their comments go last, where they cannot swallow the moves of the lines that follow.
fn chain(text: &str) -> String {
    if !text.contains('\n') {
        return text.into();
    }
    let (moves, comments): (Vec<_>, Vec<_>) =
        text.lines().map(|line| line.split_once('#').unwrap_or((line, ""))).unzip();
    let joined =
        |parts: Vec<&str>| parts.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ");
    match (joined(moves), joined(comments)) {
        (moves, comments) if comments.is_empty() => moves,
        (moves, comments) => format!("{moves} # {comments}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comment_in_pasted_lines_swallows_no_move() {
        assert_eq!(super::chain("place a1 # bold\n\nplace b2\n# why?"), "place a1; place b2 # bold; why?");
    }
}
