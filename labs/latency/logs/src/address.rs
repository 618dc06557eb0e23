//! Client addresses, and the proxies between a client and the server.

use std::net::IpAddr;

/// What Squid appends to X-Forwarded-For when it hides its peer.
pub const UNKNOWN_HOP: &str = "unknown";

/// Removes the port and the IPv4-mapped prefix: `[::ffff:192.0.2.1]:50312` becomes `192.0.2.1`.
pub fn normalize_client(name: &str) -> &str {
    let host = strip_port(name);
    host.strip_prefix("::ffff:")
        .filter(|address| is_ipv4(address))
        .unwrap_or(host)
}

/// Whether two names are equal after [`normalize_client`].
pub fn is_same_client(first: &str, second: &str) -> bool {
    normalize_client(first) == normalize_client(second)
}

/// The host of `IPV4:PORT` or `[IPV6]:PORT`. Any other `name` is unchanged.
pub fn strip_port(name: &str) -> &str {
    let Some((host, port)) = name.rsplit_once(':') else {
        return name;
    };
    match host.as_bytes() {
        _ if !port.bytes().all(|byte| byte.is_ascii_digit()) => name,
        [b'[', .., b']'] => &host[1..host.len() - 1],
        _ if is_ipv4(host) => host,
        _ => name,
    }
}

/// Whether `text` consists of digits and exactly three dots.
fn is_ipv4(text: &str) -> bool {
    text.bytes()
        .filter(|byte| !byte.is_ascii_digit())
        .eq(*b"...")
}

/// Parses an IP address. An IPv4-mapped one is converted to IPv4.
pub fn parse_address(text: &str) -> Option<IpAddr> {
    text.parse()
        .ok()
        .map(|address: IpAddr| address.to_canonical())
}

/// Whether `address` is not routable on the internet.
pub fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => {
            // 100.64.0.0/10 (RFC 6598) is used by some load balancers and container networks.
            let is_shared = matches!(address.octets(), [100, 64..=127, ..]);
            address.is_private() || address.is_loopback() || address.is_link_local() || is_shared
        }
        IpAddr::V6(address) => {
            address.is_loopback() || address.is_unique_local() || address.is_unicast_link_local()
        }
    }
}

/// Whether X-Forwarded-For is trusted from `peer`. Envoy logs no peer, and nginx logs a socket as
/// `unix:`.
pub fn is_trusted_proxy(peer: &str) -> bool {
    matches!(peer, "" | "unix:") || parse_address(strip_port(peer)).is_some_and(is_private)
}

/// The client in an X-Forwarded-For list. Each proxy appends its peer, so only the right end is
/// reliable: this is the rightmost public address, or the leftmost address if all are private.
pub fn find_forwarded_client(list: &str) -> Option<&str> {
    let mut client = None;
    for hop in list
        .rsplit_terminator(',')
        .map(str::trim_ascii)
        .filter(|hop| *hop != UNKNOWN_HOP)
    {
        let Some(address) = parse_address(strip_port(hop)) else {
            break;
        };
        client = Some(hop);
        if !is_private(address) {
            break;
        }
    }
    client
}

/// The leftmost public address in an X-Forwarded-For list, which the client may have forged.
pub fn find_first_hop(list: &str) -> Option<&str> {
    list.split(',')
        .map(str::trim_ascii)
        .find(|hop| parse_address(strip_port(hop)).is_some_and(|hop| !is_private(hop)))
}
