//! Lines in and text out: a terminal with a line editor, or pipes.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};

use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{CompletionType, Config, ExternalPrinter};

use super::complete::Completions;
use crate::diagnostic::{Source, limits};

const HISTORY_LINES: usize = 1000;

type Editor = rustyline::Editor<Completions, FileHistory>;

pub enum Input {
    Line(String),
    /// Ctrl-C.
    Interrupted,
    /// A watched file was saved.
    Changed,
    End,
}

/// How much of the screen is erased before drawing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Erase {
    Screen,
    /// What has scrolled off too, since it holds secrets.
    Scrollback,
}

enum Wake {
    Typed(Box<Editor>, rustyline::Result<String>),
    Changed,
}

pub struct Console {
    keyboard: Option<Keyboard>,
    pipe: Pipe,
    wakes: (Sender<Wake>, Receiver<Wake>),
}

struct Keyboard {
    /// None while another thread reads a line with it.
    editor: Option<Box<Editor>>,
    /// Writes above a line that is being typed. Only `--watch` needs that.
    printer: Option<Box<dyn ExternalPrinter>>,
    /// The lines that anyone may see again, and their file.
    lasting: (FileHistory, Option<PathBuf>),
    rows: usize,
}

impl Console {
    /// Uses the line editor if `edit` allows it and a person is typing.
    pub fn open(edit: bool, completions: Completions, history: Option<PathBuf>) -> io::Result<Self> {
        let keyboard = (edit && io::stdin().is_terminal()).then(|| Keyboard::open(completions, history));
        let pipe = Pipe { reader: BufReader::new(io::stdin()), queue: VecDeque::new(), number: 0 };
        let mut console = Self { keyboard: keyboard.transpose().map_err(io::Error::other)?, pipe, wakes: channel() };
        console.forget();
        Ok(console)
    }

    pub fn is_terminal(&self) -> bool {
        self.keyboard.is_some()
    }

    /// Whether more piped lines can be read without waiting.
    pub fn has_more(&self) -> bool {
        !self.pipe.queue.is_empty() || !self.pipe.reader.buffer().is_empty()
    }

    /// The number of the piped line read last.
    pub fn line_number(&self) -> usize {
        self.pipe.number
    }

    pub fn rows(&mut self) -> usize {
        let Some(keyboard) = &mut self.keyboard else { return usize::MAX };
        if let Some((_, rows)) = keyboard.editor.as_mut().and_then(|editor| editor.dimensions()) {
            keyboard.rows = rows.into();
        }
        keyboard.rows
    }

    /// A function that makes [`Self::read`] give [`Input::Changed`], from any thread.
    pub fn waker(&mut self) -> impl Fn() + Send + use<> {
        if let Some(Keyboard { editor: Some(editor), printer: printer @ None, .. }) = &mut self.keyboard {
            *printer = editor.create_external_printer().ok().map(|it| Box::new(it) as Box<dyn ExternalPrinter>);
        }
        let sender = self.wakes.0.clone();
        move || _ = sender.send(Wake::Changed)
    }

    pub fn read(&mut self, prompt: &str) -> io::Result<Input> {
        let Some(keyboard) = &mut self.keyboard else {
            return self.pipe.read().map(|line| line.map_or(Input::End, Input::Line));
        };
        let wake = match keyboard.editor.take() {
            Some(mut editor) if keyboard.printer.is_none() => {
                let typed = editor.readline(prompt);
                Wake::Typed(editor, typed)
            }
            editor => {
                if let Some(mut editor) = editor {
                    // A reload may give another seat the move while the prompt stands, so it names none.
                    let sender = self.wakes.0.clone();
                    std::thread::Builder::new().spawn(move || {
                        let typed = editor.readline("> ");
                        _ = sender.send(Wake::Typed(editor, typed));
                    })?;
                }
                self.wakes.1.recv().map_err(io::Error::other)?
            }
        };
        let Wake::Typed(editor, typed) = wake else { return Ok(Input::Changed) };
        keyboard.editor = Some(editor);
        Ok(match typed {
            // Several lines pasted at once are a chain.
            Ok(line) => Input::Line(Source::new("", line.trim()).text.replace('\n', "; ")),
            Err(ReadlineError::Interrupted) => Input::Interrupted,
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Input::Line(char::REPLACEMENT_CHARACTER.into())
            }
            Err(_) => Input::End,
        })
    }

    /// Whether a watched file was saved while lines came from a pipe.
    pub fn take_change(&mut self) -> bool {
        !self.is_terminal() && self.wakes.1.try_iter().count() > 0
    }

    /// Lets the arrow keys bring a line back: for good if it is `lasting`, else until [`Self::forget`].
    pub fn remember(&mut self, line: &str, lasting: bool) {
        let Some(Keyboard { editor: Some(editor), lasting: (kept, file), .. }) = &mut self.keyboard else { return };
        // A history that cannot be kept is no reason to interrupt a game.
        _ = editor.add_history_entry(line);
        if let (true, Some(file)) = (lasting && kept.add(line).is_ok(), file) {
            _ = file.parent().map(std::fs::create_dir_all);
            _ = kept.append(file);
        }
    }

    /// Drops the lines that only their typist may see.
    pub fn forget(&mut self) {
        let Some(Keyboard { editor: Some(editor), lasting: (kept, _), .. }) = &mut self.keyboard else { return };
        _ = editor.clear_history();
        kept.iter().for_each(|line| _ = editor.add_history_entry(line));
    }

    pub fn write(&mut self, text: &str) -> io::Result<()> {
        self.write_after("", text)
    }

    /// Starts a new screen in a terminal.
    pub fn draw(&mut self, erase: Erase, text: &str) -> io::Result<()> {
        let codes = match erase {
            _ if !self.is_terminal() => String::new(),
            _ if std::env::var_os("TERM").is_some_and(|term| term == "dumb") => {
                "\n".repeat(if erase == Erase::Screen { 1 } else { 100 })
            }
            Erase::Screen => "\x1b[H\x1b[2J".into(),
            Erase::Scrollback => "\x1b[H\x1b[2J\x1b[3J".into(),
        };
        self.write_after(&codes, text)
    }

    /// `codes` are sent even where colours are not wanted.
    fn write_after(&mut self, codes: &str, text: &str) -> io::Result<()> {
        if let Some(Keyboard { editor: None, printer: Some(printer), .. }) = &mut self.keyboard {
            let is_plain = anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never;
            let text = if is_plain { crate::scene::text::unstyled(text) } else { text.into() };
            return printer.print(format!("{codes}{text}")).map_err(io::Error::other);
        }
        io::stdout().write_all(codes.as_bytes())?;
        let mut out = anstream::stdout().lock();
        out.write_all(text.as_bytes())?;
        out.flush()
    }

    /// Writes a line to standard error. There is nowhere to report it if that fails.
    pub fn warn(&mut self, text: &str) {
        match self.keyboard {
            Some(Keyboard { editor: None, .. }) => _ = self.write(&format!("{text}\n")),
            _ => _ = writeln!(anstream::stderr(), "{text}"),
        }
    }
}

impl Keyboard {
    fn open(completions: Completions, file: Option<PathBuf>) -> rustyline::Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LINES)?.build();
        let mut kept = FileHistory::with_config(&config);
        _ = file.as_ref().map(|file| kept.load(file));
        let mut editor = Editor::with_config(config)?;
        editor.set_helper(Some(completions));
        Ok(Self { editor: Some(Box::new(editor)), printer: None, lasting: (kept, file), rows: 24 })
    }
}

struct Pipe {
    reader: BufReader<io::Stdin>,
    queue: VecDeque<String>,
    number: usize,
}

impl Pipe {
    /// An over-long line is cut just past the limit, so that it is refused and costs no memory.
    fn read(&mut self) -> io::Result<Option<String>> {
        if self.queue.is_empty() {
            let mut bytes = Vec::new();
            let start = self.reader.fill_buf()?;
            if self.number == 0 && (start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff")) {
                // UTF-16 cannot be split at bytes. It comes from files, so nobody waits for an answer.
                self.reader.by_ref().take(limits::RECORD_BYTES as u64).read_to_end(&mut bytes)?;
            } else {
                self.reader.by_ref().take(limits::LINE_BYTES as u64 + 2).read_until(b'\n', &mut bytes)?;
                if bytes.len() > limits::LINE_BYTES && !bytes.ends_with(b"\n") {
                    self.reader.skip_until(b'\n')?;
                    bytes.fill(b'.');
                }
            }
            self.queue.extend(Source::decode("", &bytes).text.lines().map(str::to_owned));
        }
        self.number += 1;
        Ok(self.queue.pop_front())
    }
}
