//! The page itself, which is the same for every game. It comes with its first frame, so it can be played at once.

use maud::{DOCTYPE, PreEscaped, html};

use super::frame::Frame;
use crate::diagnostic::limits;
use crate::room::table::Guest;

pub fn page(guest: &Guest, frame: &Frame) -> String {
    let (role, is_seat) = match guest {
        Guest::Seat(_) => ("seat", true),
        Guest::Host => ("host", false),
        Guest::Watcher => ("watcher", false),
    };
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="referrer" content="no-referrer";
                title { (frame.title) }
                link rel="icon" href="../assets/icon.svg";
                @for sheet in ["scene", "page", "table"] { link rel="stylesheet" href={ "../assets/" (sheet) ".css" }; }
                link #looks rel="stylesheet" href="?looks=0";
                script type="module" src="../assets/main.js" {}
            }
            body data-guest=(role) data-ply=(frame.ply) data-ended[frame.has_ended] {
                header {
                    h1 #title { (frame.title) }
                    span #offline role="status" hidden { "Reconnecting…" }
                    button data-rules { "Rules" }
                    div #controls {}
                }
                main {
                    noscript { "The table needs JavaScript." }
                    div #news role="status" {}
                    div #table {}
                    div #dock {
                        p #last aria-live="polite" {}
                        div #present {
                            div #status aria-live="polite" {}
                            div #tray {}
                        }
                        nav #past hidden aria-label="Earlier positions" {
                            button data-step="-1" { "← Earlier" }
                            button data-step="1" { "Later →" }
                            button.primary data-present { "Back to the game" }
                        }
                        p #message role="alert" {}
                    }
                }
                aside {
                    section #host aria-label="Hosting" {}
                    section.chronicle aria-label="The story so far" { h2 { "The story so far" } ol #story {} }
                    @if *guest != Guest::Watcher {
                        section.entries {
                            form #line {
                                input aria-label="Type a move" placeholder="Type a move" autocomplete="off" autocapitalize="off" spellcheck="false" list="spellings";
                                datalist #spellings {}
                                button { "Play" }
                            }
                            form data-ask="note" {
                                input aria-label="A note on this move" placeholder="A note on this move" maxlength=(limits::NOTE_CHARS) autocomplete="off"
                                    title="The other seats read it once the game has ended";
                                button { "Pin" }
                            }
                            @if is_seat {
                                form data-ask="name" { input #name aria-label="Your name" placeholder="Your name" maxlength=(limits::NAME_CHARS); button { "Set" } }
                            }
                        }
                    }
                }
                div #zoom hidden aria-hidden="true" {}
                dialog #sheet { button.close data-close aria-label="Close" { "×" } div #leaf {} }
                // No `<` is left that could end the element.
                script #frame type="application/json" { (PreEscaped(frame.text.replace('<', "\\u003c"))) }
            }
        }
    };
    markup.into_string()
}
