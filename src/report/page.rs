//! What the pages share: their frame and their style. `maud` escapes all text that goes in.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::scene::html::STYLE;

/// A page loads nothing from anywhere.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn page(title: &str, subtitle: &str, body: &Markup) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(STYLE)) }
            }
            body {
                header { h1 { (title) } p.quiet { (subtitle) } }
                (body)
            }
        }
    };
    markup.into_string() + "\n"
}

/// The rows that the terminal has too: headings first, and then a name and figures, or a subheading alone.
pub fn table(rows: &[Vec<String>]) -> Markup {
    html! {
        div.wide { table.rows {
            @for (at, row) in rows.iter().enumerate() {
                tr {
                    @for (column, cell) in row.iter().enumerate() {
                        @if row.len() == 1 { th.clear colspan=(rows[0].len()) { (cell) } }
                        @else if at == 0 { th.quiet.number[column > 0] scope="col" { (cell) } }
                        @else if column == 0 { th scope="row" { (cell) } }
                        @else { td.number { (cell) } }
                    }
                }
            }
        } }
    }
}

pub fn findings(sentences: &[String]) -> Markup {
    html! { ul.findings { @for it in sentences { li { (sentence(it)) } } } }
}

/// What stands between backticks is set as code.
pub fn sentence(text: &str) -> Markup {
    html! { @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } } }
}
