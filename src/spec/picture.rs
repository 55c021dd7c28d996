//! A ruleset's pictures, in a form that is safe to put in a page or to serve.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::diagnostic::{Cause, Diagnostic};

const ENDINGS: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "avif", "svg"];
const SVG: &str = "image/svg+xml";

/// It cannot run script or load anything, even if a browser opens it as a page of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Told from the bytes, and never from the file's name.
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

pub(super) fn is_picture_name(text: &str) -> bool {
    let ending = text.rsplit_once('.').filter(|(stem, _)| !stem.is_empty() && !stem.contains('\n'));
    ending.is_some_and(|(_, ending)| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

impl Picture {
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let media_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => "image/avif",
            _ if bytes.windows(4).any(|tag| tag == b"<svg") => return Ok(Self::framed(bytes)),
            [] => {
                let fault = Diagnostic::error(format!("{name} is empty")).because(Cause::File);
                return Err(
                    fault.help("the pack beside a record holds no pictures; `rulebox pack` makes one that does")
                );
            }
            _ => {
                let fault = Diagnostic::error(format!("{name} is no picture")).because(Cause::File);
                return Err(fault.help("save it as PNG, JPEG, GIF, WebP, AVIF or SVG"));
            }
        };
        Ok(Self { media_type, bytes: bytes.into() })
    }

    /// SVG can hold script, which browsers never run in an `image`. So it is put in one.
    fn framed(svg: &[u8]) -> Self {
        let inner = Self { media_type: SVG, bytes: svg.into() }.data_url();
        let outer = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg"><image width="100%" height="100%" href="{inner}"/></svg>"#
        );
        Self { media_type: SVG, bytes: outer.into() }
    }

    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, BASE64_STANDARD.encode(&self.bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_known_by_its_bytes_and_holds_no_script() {
        assert_eq!(Picture::read("a.svg", b"\x89PNG\r\n").unwrap().media_type, "image/png");
        assert_eq!(Picture::read("a.png", b"<html><script>").unwrap_err().cause, Cause::File);
        let drawn = Picture::read("a.svg", b"<svg onload='alert(1)'><script>alert(2)</script></svg>").unwrap();
        assert!(!String::from_utf8(drawn.bytes).unwrap().contains("alert"));
    }
}
