//! A game's rules, for its players.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::diagnostic::printable;
use crate::game::Rules;

/// The READMEs from the base game to the variant, and then what the YAML says.
pub fn rules(rules: &Rules) -> Markup {
    let spec = rules.spec();
    let readmes: Vec<_> = rules.files().layers().filter_map(|layer| layer.readme.as_ref()).collect();
    let pieces =
        spec.kinds.iter().map(|it| (it.label.as_ref().unwrap_or(&it.name).clone(), format!("{} {}", it.text, it.help)));
    let options = spec.options.iter().map(|it| (format!("{}: {}", it.name, it.chosen), it.help.clone()));
    let sections: [(&str, Vec<(String, String)>); 3] = [
        ("Moves", spec.actions.iter().map(|it| (it.usage(), it.help.clone())).collect()),
        ("Pieces", pieces.filter(|(_, text)| !text.trim().is_empty()).collect()),
        ("Options in this game", options.collect()),
    ];
    html! {
        article.rulebook {
            @if readmes.is_empty() { h2 { (spec.title) } p { (spec.about) } }
            @for readme in readmes { (markdown(&readme.text)) }
            @for (heading, rows) in sections.iter().filter(|(_, rows)| !rows.is_empty()) {
                h3 { (heading) }
                dl { @for (name, text) in rows { dt { (name) } dd { (text) } } }
            }
        }
    }
}

/// Raw HTML stays text, and so do the addresses of links and pictures: a stranger's README leads nowhere.
fn markdown(source: &str) -> Markup {
    // Each element that is open: its name, and for a link, its address.
    let (mut out, mut open) = (String::new(), Vec::<(&str, String)>::new());
    let text = |text: &str| html! { (printable(text)) }.into_string();
    for event in Parser::new_ext(source, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => {
                let (name, address) = element(&tag);
                out += &format!("<{name}>");
                open.push((name, address));
            }
            Event::End(_) => out.extend(open.pop().map(|(name, address)| format!("{}</{name}>", text(&address)))),
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => out += &text(&words),
            Event::Code(code) => out += &format!("<code>{}</code>", text(&code)),
            Event::SoftBreak => out.push(' '),
            Event::HardBreak => out += "<br>",
            Event::Rule => out += "<hr>",
            _ => {}
        }
    }
    PreEscaped(out)
}

fn element(tag: &Tag) -> (&'static str, String) {
    let name = match tag {
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => return ("span", format!(" ({dest_url})")),
        Tag::Paragraph => "p",
        Tag::Heading { level: pulldown_cmark::HeadingLevel::H1, .. } => "h2",
        Tag::Heading { .. } => "h3",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) | Tag::HtmlBlock => "pre",
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        _ => "span",
    };
    (name, String::new())
}
