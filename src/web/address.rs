//! Where the table is found, and the names by which a browser may ask for it.

use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;

use axum::http::Uri;
use qrcode::render::{svg, unicode};
use qrcode::{EcLevel, QrCode};

/// The address of a reverse proxy or tunnel, as in `https://example.org/games`.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    origin: String,
    host: String,
    /// Empty, or with a slash before it and none after.
    folder: String,
}

impl FromStr for PublicUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || "give the address at which friends reach the proxy, as in https://games.example.org".to_owned();
        let uri: Uri = text.trim().parse().map_err(|_| wrong())?;
        let scheme = uri.scheme_str().filter(|it| ["http", "https"].contains(it)).ok_or_else(wrong)?;
        let host = uri.host().filter(|_| uri.query().is_none() && !text.contains(['@', '#'])).ok_or_else(wrong)?;
        let port = uri.port_u16().filter(|&port| port != if scheme == "https" { 443 } else { 80 });
        let (host, port) = (host.to_lowercase(), port.map(|port| format!(":{port}")).unwrap_or_default());
        Ok(Self { origin: format!("{scheme}://{host}{port}"), host, folder: uri.path().trim_end_matches('/').into() })
    }
}

#[derive(Debug)]
pub struct Address {
    port: u16,
    /// This machine's addresses on its networks, the likeliest first. Empty unless the server listens there.
    pub neighbours: Vec<Ipv4Addr>,
    public: Option<PublicUrl>,
}

impl Address {
    pub fn new(port: u16, is_on_lan: bool, public: Option<PublicUrl>) -> Self {
        let mut interfaces = if is_on_lan { if_addrs::get_if_addrs().unwrap_or_default() } else { Vec::new() };
        interfaces.retain(|it| !it.is_loopback() && !it.is_link_local());
        // A home network is likelier than a VPN, or the bridge of some containers.
        interfaces.sort_by_key(|it| {
            let is_at_home = matches!(it.ip(), IpAddr::V4(ip) if ip.octets()[..2] == [192, 168]);
            (
                !it.is_oper_up(),
                it.is_p2p(),
                ["docker", "br-", "virbr"].iter().any(|name| it.name.starts_with(name)),
                !is_at_home,
            )
        });
        let neighbours = interfaces.iter().filter_map(|it| if let IpAddr::V4(ip) = it.ip() { Some(ip) } else { None });
        Self { port, neighbours: neighbours.collect(), public }
    }

    pub fn link(&self, path: &str) -> String {
        match &self.public {
            Some(PublicUrl { origin, folder, .. }) => format!("{origin}{folder}{path}"),
            None => format!("http://{}:{}{path}", self.neighbours.first().unwrap_or(&Ipv4Addr::LOCALHOST), self.port),
        }
    }

    /// Whether the links work on other machines.
    pub fn is_shared(&self) -> bool {
        self.public.is_some() || !self.neighbours.is_empty()
    }

    /// A proxy may pass the public address's folder on, or leave it out.
    pub(super) fn within<'a>(&self, path: &'a str) -> &'a str {
        let inside = self.public.as_ref().and_then(|public| path.strip_prefix(&public.folder));
        inside.filter(|rest| rest.matches('/').count() >= 2 && rest.starts_with('/')).unwrap_or(path)
    }

    /// Any other name may be one that a stranger's site has pointed at this machine.
    pub(super) fn is_own_host(&self, host: &str) -> bool {
        let Ok(authority) = host.to_lowercase().parse::<axum::http::uri::Authority>() else { return false };
        let name = authority.host();
        let is_own = |ip: IpAddr| ip.is_loopback() || !self.neighbours.is_empty();
        !host.contains('@')
            && (name == "localhost"
                || name.trim_matches(['[', ']']).parse().is_ok_and(is_own)
                || self.public.as_ref().is_some_and(|public| public.host == name))
    }

    /// Whether a request to `host` comes from the table's own page.
    pub(super) fn is_own_origin(&self, origin: &str, host: &str) -> bool {
        let is_proxys =
            |public: &PublicUrl| host.to_lowercase().starts_with(&public.host) && public.origin.starts_with("https");
        let is_direct = !self.public.as_ref().is_some_and(is_proxys);
        (is_direct && origin.eq_ignore_ascii_case(&format!("http://{host}")))
            || self.public.as_ref().is_some_and(|public| origin.eq_ignore_ascii_case(&public.origin))
    }
}

fn code(link: &str) -> Option<QrCode> {
    QrCode::with_error_correction_level(link, EcLevel::L).ok()
}

/// For a terminal, in dark characters on a light ground.
pub fn qr_code(link: &str) -> Option<String> {
    Some(code(link)?.render::<unicode::Dense1x2>().build())
}

pub(super) fn qr_picture(link: &str) -> Option<String> {
    Some(code(link)?.render::<svg::Color>().build())
}
