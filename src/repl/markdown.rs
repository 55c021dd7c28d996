//! A README, refilled to the screen's width.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::layout::{self, Entry};
use crate::scene::text::{self, BOLD, Block, PLAIN, WIDTH, paint};

/// Lists and quotes that lie deeper than this are indented no further.
const DEEPEST: usize = 8;

#[derive(Default)]
struct Page {
    lines: Block,
    /// The words of the paragraph, heading or cell in hand.
    words: String,
    /// For each list item or quote that is open: what its next line starts with, and what the later ones do.
    margins: Vec<(String, String)>,
    /// For each open list, the number of its next item.
    numbers: Vec<Option<u64>>,
    /// For each open link, its address and where its words start.
    links: Vec<(String, usize)>,
    cells: Vec<String>,
    rows: Vec<Entry>,
}

/// A table becomes its first column and the rest. Listings and raw HTML keep their lines.
pub fn render(source: &str) -> Block {
    let (mut page, mut depth) = (Page::default(), 0);
    for (event, span) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        let follows_gap = || source[..span.start].trim_end_matches([' ', '\t']).ends_with("\n\n");
        if depth == 0 && !page.lines.is_empty() && follows_gap() {
            page.lines.push(String::new());
        }
        match event {
            Event::Start(tag) => {
                depth += 1;
                page.open(tag);
            }
            Event::End(tag) => {
                depth -= 1;
                page.close(tag);
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => page.words += &text,
            Event::Code(code) => page.words += &format!("`{code}`"),
            Event::SoftBreak => page.words.push(' '),
            Event::HardBreak => page.fill(),
            Event::Rule => page.push(vec!["---".into()]),
            _ => {}
        }
    }
    page.lines
}

impl Page {
    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                return self.links.push((dest_url.to_string(), self.words.len()));
            }
            Tag::Emphasis | Tag::Strong => return,
            // The words of a tight list's item are in no paragraph.
            _ => self.fill(),
        }
        match tag {
            Tag::List(first) => self.numbers.push(first),
            Tag::Item => {
                let number = self.numbers.last_mut().and_then(Option::as_mut).map(|it| std::mem::replace(it, *it + 1));
                let mark = number.map_or("- ".into(), |number| format!("{number}. "));
                self.margins.push((mark.clone(), " ".repeat(mark.len())));
            }
            Tag::BlockQuote(_) => self.margins.push(("> ".into(), "> ".into())),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Link | TagEnd::Image => {
                let (address, start) = self.links.pop().unwrap_or_default();
                if !address.is_empty() && !address.starts_with('#') && self.words.get(start..) != Some(&address) {
                    self.words += &format!(" ({address})");
                }
            }
            TagEnd::Paragraph => self.fill(),
            TagEnd::Heading(_) => {
                self.words = paint(PLAIN, &self.words);
                let lines = layout::wrap(&std::mem::take(&mut self.words), self.columns());
                self.push(lines.iter().map(|line| paint(BOLD, line)).collect());
            }
            TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                let (words, indent) =
                    (std::mem::take(&mut self.words), if tag == TagEnd::CodeBlock { "  " } else { "" });
                self.push(words.lines().map(|line| format!("{indent}{}", paint(PLAIN, line))).collect());
            }
            TagEnd::Item | TagEnd::BlockQuote(_) => {
                self.fill();
                self.margins.pop();
            }
            TagEnd::List(_) => _ = self.numbers.pop(),
            TagEnd::TableCell => self.cells.push(std::mem::take(&mut self.words)),
            TagEnd::TableHead | TagEnd::TableRow => {
                let mut cells = self.cells.drain(..);
                let name = cells.next().unwrap_or_default().replace('`', "");
                self.rows.push((name, cells.collect::<Vec<_>>().join("; ")));
            }
            TagEnd::Table => {
                let lines = layout::table("", &std::mem::take(&mut self.rows));
                self.push(lines);
            }
            _ => {}
        }
    }

    fn columns(&self) -> usize {
        WIDTH.saturating_sub(self.margins.iter().take(DEEPEST).map(|(_, later)| later.len()).sum())
    }

    fn fill(&mut self) {
        let words = paint(PLAIN, &std::mem::take(&mut self.words));
        if text::width(&words) > 0 {
            self.push(layout::wrap(&words, self.columns()));
        }
    }

    fn push(&mut self, lines: Block) {
        for line in lines {
            let margins = self.margins.iter_mut().take(DEEPEST);
            let margin: String = margins.map(|(next, later)| std::mem::replace(next, later.clone())).collect();
            self.lines.push(format!("{margin}{line}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(source: &str) -> String {
        text::unstyled(&text::join(&render(source)))
    }

    #[test]
    fn prose_is_refilled_and_diagrams_are_not() {
        let source =
            "# Aim\nGet\nthere.\n- one\n  more\n- two\n```text\na   b\nc\n```\n| x | y |\n|---|---|\n| `go` | on |";
        assert_eq!(plain(source), "Aim\nGet there.\n- one more\n- two\n  a   b\n  c\n  x   y\n  go  on\n");
        assert_eq!(plain("~~~\na  b\n~~~\n\n    c  d\n    e"), "  a  b\n\n  c  d\n  e\n");
    }

    #[test]
    fn lists_keep_their_numbers_and_their_depth() {
        assert_eq!(
            plain("3. Draw.\n4. Then:\n   * play\n   * pass\n\n> Or\n> not."),
            "3. Draw.\n4. Then:\n   - play\n   - pass\n\n> Or not.\n"
        );
    }

    #[test]
    fn a_table_keeps_a_row_with_dashes_and_a_cell_with_a_bar() {
        assert_eq!(plain("a | b\n-|-\nx | ---\ny | 1 \\| 2"), "  a  b\n  x  ---\n  y  1 | 2\n");
    }

    #[test]
    fn html_and_addresses_stay_text_and_nothing_steers_the_terminal() {
        assert_eq!(
            plain("Type <cell>, **now**; see [this](a.md)&#27;[2J\n\n<p>\nhi</p>"),
            "Type <cell>, now; see this (a.md)\u{fffd}[2J\n\n<p>\nhi</p>\n"
        );
    }
}
