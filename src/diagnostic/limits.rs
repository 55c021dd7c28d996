//! Every bound on input, in one place. `docs/limits.md` states them for users.

/// Bytes in one file of a ruleset.
pub const RULES_BYTES: usize = 1 << 20;
/// Bytes in a sheet's file, and in the text of its cells.
pub const SHEET_BYTES: usize = 8 << 20;
/// Bytes that a workbook unpacks to.
pub const WORKBOOK_BYTES: usize = 64 << 20;
/// Cells of a sheet that are not empty, the columns that have any, and the number of its last row.
pub const SHEET_CELLS: usize = 500_000;
pub const SHEET_COLUMNS: usize = 1000;
pub const SHEET_ROWS: usize = 1 << 20;
/// Sheets in a ruleset, and values of options that change them.
pub const SHEETS: usize = 16;
/// Bytes in a picture.
pub const PICTURE_BYTES: usize = 8 << 20;
/// Pieces of a kind that are printed besides those of the setup.
pub const SPARES: usize = 1000;
/// What one page to print holds: pieces, bytes of pictures, and sheets of boards.
pub const PRINTED: usize = 20_000;
pub const PRINTED_BYTES: usize = 256 << 20;
pub const BOARD_SHEETS: usize = 200;
/// Bytes in a file of records.
pub const RECORD_BYTES: usize = 32 << 20;
/// Bytes in a typed line, or a line of a record.
pub const LINE_BYTES: usize = 10_000;
/// Lines in all scripts of a ruleset, and bytes in one of them: rhai counts both in 16 bits.
pub const SCRIPT_LINES: usize = 60_000;
pub const YAML_DEPTH: usize = 32;
pub const YAML_BRACKETS: usize = 20_000;
/// Values in a YAML file once its aliases are expanded.
pub const YAML_VALUES: usize = 200_000;
pub const EXTENDS_DEPTH: usize = 64;
pub const SEATS: usize = 16;
pub const KINDS: usize = 4096;
/// Zones, counting a seat's own once for each seat.
pub const ZONES: usize = 256;
/// Entries in any other section of a ruleset, and attributes and links in all.
pub const NAMES: usize = 200;
/// Characters in the mark of a seat or a kind, which every cell of a board makes room for.
pub const SYMBOL_CHARS: usize = 32;
pub const GRID_SIDE: usize = 26;
pub const CELLS: usize = 4096;
pub const PIECES: usize = 100_000;
/// Combinations of a piece's declared state.
pub const PIECE_STATES: usize = 256;
/// Pieces in play, in a ruleset that tells them apart.
pub const IN_PLAY: usize = 255;
/// Effects of one ability, and parameters of one effect.
pub const EFFECTS: usize = 16;
pub const EFFECT_PARAMS: usize = 4;
/// Abilities that are carried out in one move, or wait at once.
pub const ABILITIES: usize = 1000;
/// Trials and other calls back into the script, one inside another.
pub const CALLBACK_DEPTH: usize = 6;
/// Moves that a trial looks ahead.
pub const MOVES_IN_A_ROW: usize = 32;
/// Items in a var that holds a list.
pub const VAR_ITEMS: usize = 32;
pub const ACTION_ARGS: usize = 4;
pub const STEP_ARGS: usize = 3;
/// Pending steps on the agenda.
pub const AGENDA: usize = 1000;
/// Script steps for one move, or for one listing of the legal moves.
pub const SCRIPT_STEPS: i64 = 1_000_000;
pub const CALL_DEPTH: usize = 32;
pub const EXPRESSION_DEPTH: usize = 96;
/// Variables in one script function.
pub const VARIABLES: usize = 128;
pub const LIST_ITEMS: usize = 4096;
pub const TEXT_BYTES: usize = 10_000;
/// Machine words of sets and lists that one move may make.
pub const SCRATCH_WORDS: usize = 4 << 20;
/// Lines that one move may say or print.
pub const NARRATION: usize = 1000;
/// Bytes that one move may say.
pub const NARRATION_BYTES: usize = 100_000;
/// Bytes of what happened that a game keeps. Past them, its oldest moves lose their stories.
pub const STORY_BYTES: usize = 32 << 20;
/// Outcomes of chance in a game.
pub const GAME_OUTCOMES: usize = 4_000_000;
/// Reasons for refusing moves that are kept for one position, and the bytes of each.
pub const REASONS: usize = 50_000;
pub const REASON_BYTES: usize = 1000;
/// Steps on rhai for `captures`, over all pairs of kinds.
pub const CAPTURES_STEPS: i64 = 20_000_000;
/// Calls of `offer` in one position, counting one for each item of a list.
pub const OFFERS: usize = 10_000;
pub const OFFERED_MOVES: usize = 100_000;
pub const GAME_MOVES: usize = 100_000;
/// Lines of titles and comments before the first move.
pub const HEADING_LINES: usize = 2_000_000;
/// Words and comments in one record. It bounds the memory of a transcript.
pub const RECORD_WORDS: usize = 2_000_000;
/// Bytes in a line of tags. Unlike moves, a tag cannot be split, and `Options` holds all that was set.
pub const TAG_LINE_BYTES: usize = 1_000_000;
/// Moves that are tried to find how one word of moves is split.
pub const SPLITS: usize = 50_000;
/// The effort of a search for a record's unknowns, in steps of compiled code: in all, and to get past one line.
pub const GUESSING_STEPS: u64 = 1_000_000_000;
pub const GUESSING_LINE_STEPS: u64 = 300_000_000;
/// Bytes in a pack.
pub const PACK_BYTES: usize = 32 << 20;
/// The entries that `--watch` looks at below a ruleset's own folder, nearest first.
pub const WATCHED_ENTRIES: usize = 2000;
/// Bytes in the body of a request to the table, and in a message on its socket.
pub const BODY_BYTES: usize = 64 << 10;
pub const MESSAGE_BYTES: usize = 1 << 10;
/// Connections to the table besides its sockets. One more ends the oldest.
pub const CONNECTIONS: usize = 300;
/// Open pages of the watchers' link, and of any other.
pub const WATCHERS: usize = 400;
pub const PAGES: usize = 16;
/// Requests of one link: in a second, and at once. More are made to wait.
pub const REQUEST_RATE: u32 = 500;
pub const REQUEST_BURST: u32 = 2000;
/// Seconds for a request's head or body to arrive, and for a page to take a message.
pub const PATIENCE: u64 = 30;
/// Characters in a player's name and in a note, and one player's notes in a game.
pub const NAME_CHARS: usize = 24;
pub const NOTE_CHARS: usize = 1000;
pub const NOTES: usize = 200;
/// Faults reported at once.
pub const FAULTS: usize = 30;
/// Games in one playtest.
pub const GAMES: u64 = 1_000_000_000_000;
/// Things that `tune` varies at once, and values of one of them.
pub const DIALS: usize = 16;
pub const DIAL_VALUES: usize = 10_000;
/// Simulations for one move of a bot.
pub const SIMULATIONS: u32 = 100_000_000;
/// The effort of learning, as a percentage of the usual.
pub const EFFORT: u32 = 10_000;
/// Files in the cache of what was learned. The oldest go first.
pub const LEARNED_FILES: usize = 400;
/// The stack of a thread that runs scripts: they nest as deep as these limits allow, and rhai recurses.
pub const STACK_BYTES: usize = 64 << 20;
