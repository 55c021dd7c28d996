//! A ruleset, loaded for one number of players and one choice of options.

use std::path::Path as FilePath;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Error, limits};
use crate::script::{Failure, Hook, Path, Probe, Script};
use crate::spec::{Atom, Files, Home, Kind, Settings, Spec, Ty, Value};
use crate::state::bits;
use crate::vocabulary::Context;

/// Immutable and cheap to clone: one serves many positions and threads.
#[derive(Clone)]
pub struct Rules {
    loaded: Arc<Loaded>,
    pub(super) path: Path,
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Rules").field(&self.spec().name).field(&self.spec().settings).finish()
    }
}

struct Loaded {
    files: Files,
    fingerprint: String,
    script: Arc<Script>,
    /// The constants, and the pieces before `setup`.
    fresh: Box<Context>,
}

impl Rules {
    /// `game` is a built-in name, or the path of a ruleset's folder or YAML file.
    pub fn open(game: &str, settings: &Settings) -> Result<Self, Error> {
        Self::load(Files::open(Home::find(game, FilePath::new(""))?)?, settings)
    }

    pub fn load(files: Files, settings: &Settings) -> Result<Self, Error> {
        Self::load_probed(files, settings, None)
    }

    fn load_probed(files: Files, settings: &Settings, probe: Option<Probe>) -> Result<Self, Error> {
        // Checking a script recurses as deep as the script nests, whatever stack the caller has.
        stacker::maybe_grow(24 << 20, 32 << 20, || Self::check(files, settings, probe))
    }

    fn check(files: Files, settings: &Settings, probe: Option<Probe>) -> Result<Self, Error> {
        let spec = Spec::load(&files, settings).map_err(|mut error| {
            if error.faults.iter().any(|fault| fault.place.is_some()) {
                error.faults.extend(Script::syntax_faults(&files));
            }
            files.blame_removals(error)
        })?;
        let files = files.using(&spec);
        let (script, mut fresh) = Script::load(&files, spec, probe).map_err(|error| files.blame_removals(error))?;
        if script.has(Hook::Captures) {
            fresh.prey = prey(&script, &mut fresh)?;
        }
        let loaded = Loaded { fingerprint: files.fingerprint(), files, script: Arc::new(script), fresh };
        Ok(Self { loaded: Arc::new(loaded), path: Path::Compiled })
    }

    /// The same rules, read from their files again.
    pub fn reload(&self) -> Result<Self, Error> {
        let rules = Self::load(self.files().reopen()?, &self.spec().settings)?;
        Ok(Self { path: self.path, ..rules })
    }

    /// The same files, with other options or players.
    pub fn with_settings(&self, settings: &Settings) -> Result<Self, Error> {
        Ok(Self { path: self.path, ..Self::load(self.files().clone(), settings)? })
    }

    /// The same rules, which tell a probe what line they are on.
    pub fn probed(&self, probe: Probe) -> Result<Self, Error> {
        Ok(Self { path: self.path, ..Self::load_probed(self.files().clone(), &self.spec().settings, Some(probe))? })
    }

    /// The same rules, run on rhai alone.
    pub fn interpreted(self) -> Self {
        Self { path: Path::Rhai, ..self }
    }

    /// The same rules, compiled where they can be.
    pub fn compiled(self) -> Self {
        Self { path: Path::Compiled, ..self }
    }

    #[inline]
    pub fn spec(&self) -> &Spec {
        self.loaded.fresh.spec()
    }

    #[inline]
    pub fn script(&self) -> &Arc<Script> {
        &self.loaded.script
    }

    pub fn files(&self) -> &Files {
        &self.loaded.files
    }

    pub fn fingerprint(&self) -> &str {
        &self.loaded.fingerprint
    }

    #[inline]
    pub(super) fn fresh(&self) -> &Context {
        &self.loaded.fresh
    }

    /// A context to play in, with the pieces as they are before `setup`.
    pub(super) fn context(&self) -> Box<Context> {
        let mut context = self.loaded.fresh.clone();
        context.script = Some(self.loaded.script.callback());
        context
    }

    /// None if the script has no `captures`.
    pub fn captures(&self, attacker: Kind, defender: Kind) -> Option<bool> {
        let fresh = self.fresh();
        let prey = fresh.prey.get(attacker.index())?;
        Some(bits::contains(fresh.scratch.words(prey, self.spec().width(Atom::Kinds)), defender.index()))
    }
}

/// Asks `captures` once for each pair of kinds.
fn prey(script: &Script, context: &mut Context) -> Result<Arc<[u64]>, Diagnostic> {
    let kinds = context.spec().kinds.len() as i64;
    // Compiled steps are charged many times over, and cost far less.
    let (mut compiled, mut interpreted) = (200 * limits::SCRIPT_STEPS, limits::CAPTURES_STEPS);
    let mut sets = Vec::new();
    for attacker in 0..kinds {
        let mut prey = Vec::new();
        for defender in 0..kinds {
            let (args, floor) = ([attacker, defender].map(|kind| Value::one(Atom::Kind, kind)), context.scratch.len());
            let mut ask = |path, budget: &mut i64| {
                context.fuel = limits::SCRIPT_STEPS.min(*budget);
                let (before, answer) = (context.fuel, script.call(context, Hook::Captures, &args, path));
                *budget -= before - context.fuel;
                context.scratch.truncate(floor);
                answer
            };
            let first =
                script.obstacles().iter().all(|it| it.hook != "captures").then(|| ask(Path::Compiled, &mut compiled));
            match first.filter(Result::is_ok).unwrap_or_else(|| ask(Path::Rhai, &mut interpreted)) {
                Ok(captures) => prey.extend((captures != 0).then_some(defender)),
                Err(Failure::Error(_)) if interpreted < 0 => {
                    let limit = limits::CAPTURES_STEPS;
                    let message =
                        format!("over all pairs of {kinds} kinds, `captures` passes the limit of {limit} steps");
                    let help =
                        "make it shorter, or such that it can be compiled: `rulebox check` says what keeps it on rhai";
                    return Err(Diagnostic::past_limit(message).at(script.place_of("captures")).help(help));
                }
                Err(Failure::Error(fault)) => return Err(*fault),
                Err(Failure::Bailed) => {}
            }
        }
        sets.push(context.pack(Ty::One(Atom::Kinds), &prey) as u64);
    }
    Ok(sets.into())
}
