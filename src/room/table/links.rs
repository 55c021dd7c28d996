//! Who may come to a table, and the secret by which each is known.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::diagnostic::Diagnostic;

/// A seat goes by its name, which outlasts a change of the game or its rules.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guest {
    Seat(String),
    Host,
    Watcher,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Links {
    host: String,
    watch: String,
    seats: BTreeMap<String, String>,
}

impl Links {
    pub fn fresh() -> Result<Self, Diagnostic> {
        Ok(Self { host: secret()?, watch: secret()?, seats: BTreeMap::new() })
    }

    pub(super) fn add_seat(&mut self, name: &str) -> Result<(), Diagnostic> {
        if !self.seats.contains_key(name) {
            self.seats.insert(name.into(), secret()?);
        }
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = (Guest, &str)> {
        let seats = self.seats.iter().map(|(name, secret)| (Guest::Seat(name.clone()), secret.as_str()));
        [(Guest::Host, self.host.as_str()), (Guest::Watcher, self.watch.as_str())].into_iter().chain(seats)
    }

    /// `/s/SECRET`. None for a seat that no person has had.
    pub fn path(&self, guest: &Guest) -> Option<String> {
        self.all().find(|(it, _)| it == guest).map(|(_, secret)| format!("/{}/{secret}", guest.door()))
    }

    /// The time that this takes tells nothing of a secret.
    pub fn find(&self, door: &str, secret: &str) -> Option<Guest> {
        let fits = |own: &str| bool::from(own.as_bytes().ct_eq(secret.as_bytes()));
        self.all().find(|(guest, own)| guest.door() == door && fits(own)).map(|(guest, _)| guest)
    }
}

impl Guest {
    fn door(&self) -> &'static str {
        match self {
            Self::Seat(_) => "s",
            Self::Host => "h",
            Self::Watcher => "w",
        }
    }
}

/// 144 bits, in 24 characters.
fn secret() -> Result<String, Diagnostic> {
    let mut bytes = [0; 18];
    let failed = |error| Diagnostic::error(format!("the system gives no random numbers: {error}"));
    getrandom::fill(&mut bytes).map_err(failed)?;
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}
