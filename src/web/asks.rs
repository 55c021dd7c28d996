//! All that a page asks of the table besides a move.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::guard::Denial;
use super::keeper::{self, Desk, Keeper};
use super::{frame, hosting};
use crate::bots::BotSpec;
use crate::diagnostic::Diagnostic;
use crate::game::Rules;
use crate::room::Revision;
use crate::room::table::{Guest, NewGame, Sight, Wish};
use crate::scene::Thing;
use crate::spec::{Files, Home, Settings, built_in_names};

/// The bot that gives hints, as in the terminal.
const ADVISER: &str = "medium";

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Ask {
    Undo {
        revision: Revision,
    },
    Rematch {
        revision: Revision,
    },
    Agree {
        revision: Revision,
    },
    Decline {
        revision: Revision,
    },
    Resign {
        revision: Revision,
    },
    Hint,
    /// Why none of these things may follow the arguments that are chosen.
    Why {
        verb: Option<String>,
        chosen: Vec<String>,
        things: Vec<String>,
    },
    Note {
        value: String,
    },
    Name {
        value: String,
    },
    #[serde(untagged)]
    Host(HostAsk),
}

/// `game` is a built-in one's name, or empty for the ruleset on the table. A page cannot name a path.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum HostAsk {
    /// An empty value takes the bot off.
    Bot {
        seat: String,
        value: String,
    },
    ResumeBots,
    Sight {
        value: Sight,
    },
    Hints {
        value: bool,
    },
    Form {
        game: String,
    },
    Start {
        game: String,
        players: Option<usize>,
        options: BTreeMap<String, String>,
        bots: BTreeMap<String, String>,
    },
}

impl Ask {
    pub async fn answer(self, desk: &Desk, guest: Guest) -> Result<Value, Denial> {
        if matches!(self, Self::Hint) {
            return hint(desk, guest).await;
        }
        desk.ask(move |keeper| self.carry_out(keeper, &guest)).await
    }

    fn carry_out(self, keeper: &mut Keeper, guest: &Guest) -> Result<Value, Denial> {
        match self {
            Self::Undo { revision } => keeper.change()?.wish(guest, revision, Wish::Undo)?,
            Self::Rematch { revision } => keeper.change()?.wish(guest, revision, Wish::Rematch)?,
            Self::Agree { revision } => keeper.change()?.answer(guest, revision, true)?,
            Self::Decline { revision } => keeper.change()?.answer(guest, revision, false)?,
            Self::Resign { revision } => keeper.change()?.resign(guest, revision)?,
            Self::Note { value } => keeper.change()?.pin_note(guest, &value)?,
            Self::Name { value } => keeper.change()?.rename(guest, &value)?,
            Self::Why { verb, chosen, things } => {
                let things: Vec<Thing> = things.iter().filter_map(|key| key.parse().ok()).collect();
                return Ok(json!({ "text": keeper.table()?.why_not(guest, verb.as_deref(), &chosen, &things)? }));
            }
            Self::Host(ask) if *guest == Guest::Host => return ask.carry_out(keeper),
            Self::Host(_) | Self::Hint => return Err(Denial::forbidden("only the host may do that")),
        }
        Ok(json!({}))
    }
}

impl HostAsk {
    fn carry_out(self, keeper: &mut Keeper) -> Result<Value, Denial> {
        let bot =
            |name: &str| (!name.is_empty()).then(|| name.parse::<BotSpec>().map_err(Diagnostic::error)).transpose();
        match self {
            Self::Bot { seat, value } => keeper.change()?.seat_bot(&seat, bot(&value)?)?,
            Self::ResumeBots => keeper.change()?.resume_bots(),
            Self::Sight { value } => keeper.change()?.set_sight(value),
            Self::Hints { value } => keeper.change()?.allow_hints(value),
            Self::Form { game } => {
                let (rules, table) = (ruleset(keeper, &game)?, keeper.table().ok().map(|table| &*table));
                return Ok(json!({ "html": frame::safe(hosting::form(&game, rules.spec(), table)) }));
            }
            Self::Start { game, players, options, bots } => {
                let rules = with_choices(&ruleset(keeper, &game)?, players, &options)?;
                let seated = rules.spec().seats.iter().filter_map(|seat| Some((&seat.name, bots.get(&seat.name)?)));
                let bots = seated.filter_map(|(seat, name)| bot(name).map(|it| Some((seat.clone(), it?))).transpose());
                let bots = bots.collect::<Result<_, _>>()?;
                keeper.start(NewGame { rules, bots })?;
            }
        }
        Ok(json!({}))
    }
}

fn ruleset(keeper: &mut Keeper, game: &str) -> Result<Rules, Denial> {
    if game.is_empty() {
        return Ok(keeper.table()?.rules().clone());
    }
    let name = built_in_names().into_iter().find(|name| name == game);
    let name = name.ok_or_else(|| Diagnostic::error(format!("there is no game `{game}`")).lacking(game))?;
    Ok(Rules::load(Files::open(Home::BuiltIn(name))?, &Settings::default())?)
}

/// The YAML paths that the command line has set stay as they are.
fn with_choices(rules: &Rules, players: Option<usize>, chosen: &BTreeMap<String, String>) -> Result<Rules, Denial> {
    let spec = rules.spec();
    let paths = spec.settings.set.iter().filter(|(name, _)| spec.options.iter().all(|it| it.name != *name)).cloned();
    let options = spec.options.iter().filter_map(|option| {
        let value = chosen.get(&option.name).cloned().unwrap_or_else(|| option.chosen.to_string());
        (value != option.default.to_string()).then(|| (option.name.clone(), value))
    });
    Ok(Rules::load(
        Files::open(rules.files().top().home.clone())?,
        &Settings { players, set: paths.chain(options).collect() },
    )?)
}

/// One at a time for each guest, and on a thread of its own.
async fn hint(desk: &Desk, guest: Guest) -> Result<Value, Denial> {
    let ((answer, answered), own_desk) = (oneshot::channel(), desk.clone());
    let begin = move |keeper: &mut Keeper| {
        let table = keeper.table()?;
        let (hint, rules) = (table.hint(&guest, &ADVISER.parse().map_err(Diagnostic::error)?)?, table.rules().clone());
        if keeper.advised.contains(&guest) {
            return Err(Denial::too_many("your last hint is still being worked out"));
        }
        let asker = guest.clone();
        let has_begun = keeper::think(move || {
            _ = answer.send(hint.think(&AtomicBool::new(false)).ok().flatten().map(|made| made.words(rules.spec())));
            own_desk.post(move |keeper| _ = keeper.advised.remove(&asker));
        });
        keeper.advised.extend(has_begun.then_some(guest));
        Ok(())
    };
    desk.ask(begin).await?;
    let words = answered.await.map_err(|_| keeper::stopped())?;
    Ok(json!({ "words": words.ok_or_else(|| Diagnostic::error("the bot could not find a move here"))? }))
}
