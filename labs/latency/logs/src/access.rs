//! The common and combined log formats of nginx and Apache:
//! `client ident user [time] "request" status size ...`.

use crate::address::{
    UNKNOWN_HOP, find_forwarded_client, is_private, is_trusted_proxy, parse_address, strip_port,
};
use crate::skipped::SkipReason;

/// The byte indexes of the delimiters that every line has.
struct Delimiters {
    time_open: usize,
    time_close: usize,
    request_close: usize,
}

/// The addresses that precede a line's time. Either may be a list, or empty.
struct PrefixAddresses<'a> {
    peer: &'a str,
    first: &'a str,
}

/// The name and value of each field. Names follow nginx's variables. A missing value is empty.
pub fn parse_fields(line: &str) -> Result<[(&'static str, &str); 5], SkipReason> {
    let delimiters = find_delimiters(line)?;
    let prefix = &line[..delimiters.time_open];
    let PrefixAddresses { peer, first } = find_prefix_addresses(prefix);
    let forwarded_list = find_forwarded_list(line, delimiters.request_close, !peer.is_empty());
    let user = prefix.split_ascii_whitespace().next_back();
    Ok([
        (
            "time_local",
            &line[delimiters.time_open + 1..delimiters.time_close],
        ),
        ("remote_addr", peer),
        ("x_forwarded_for", forwarded_list),
        ("remote_user", user.unwrap_or_default()),
        ("first_address", if first == peer { "" } else { first }),
    ])
}

/// The quoted list of addresses after the request's closing quote. The combined format has the
/// referrer and user agent first, so a later list is preferred. Envoy's has no peer, and the list
/// first. Istio's puts a failure reason and some numbers before that.
fn find_forwarded_list(line: &str, request_close: usize, has_peer: bool) -> &str {
    let mut fallback = "";
    let mut previous_close = request_close;
    for field_index in 0.. {
        let Some(open) = find_byte(line, previous_close + 1, b'"') else {
            break;
        };
        if !has_peer && field_index > 0 && (field_index > 1 || open == previous_close + 2) {
            break;
        }
        let Some(close) = find_closing_quote(line, open + 1) else {
            break;
        };
        previous_close = close;
        let list = &line[open + 1..close];
        let list = list
            .strip_suffix(UNKNOWN_HOP)
            .map_or(list, |hops| hops.trim_end_matches([',', ' ']));
        if is_forwarded_list(list) {
            if field_index >= 2 {
                return list;
            }
            fallback = list;
        }
    }
    fallback
}

/// Whether the last comma-separated item of `text` is a client's address.
fn is_forwarded_list(text: &str) -> bool {
    let tail_length = text
        .bytes()
        .rev()
        .take_while(|byte| byte.is_ascii_hexdigit() || b".:[]".contains(byte))
        .count();
    let (head, tail) = text.split_at(text.len() - tail_length);
    // A private address with a port is the upstream server.
    (head.is_empty() || head.trim_ascii_end().ends_with(','))
        && find_forwarded_client(tail).is_some()
        && (strip_port(tail) == tail || !is_trusted_proxy(tail))
}

/// Whether `line` is a proper prefix of a log line. This checks more of it than [`parse_fields`].
pub fn is_truncated(line: &str) -> bool {
    let mut previous_close = match find_delimiters(line) {
        Ok(delimiters) => delimiters.request_close,
        Err(reason) => return reason == SkipReason::Truncated,
    };
    let size = line[previous_close + 1..].split_ascii_whitespace().nth(1);
    if size.is_none() {
        return true;
    }
    while let Some(open) = find_byte(line, previous_close + 1, b'"') {
        let Some(close) = find_closing_quote(line, open + 1) else {
            return true;
        };
        previous_close = close;
    }
    false
}

fn find_delimiters(line: &str) -> Result<Delimiters, SkipReason> {
    // Syslog's process ID and an IPv6 address may also be in brackets.
    let is_time_start = |index: &usize| {
        matches!(
            line.as_bytes()[*index..],
            [b'[', b'0'..=b'3', _, b'/', ..] | [b'[', b'1' | b'2', _, _, _, b'-', ..]
        )
    };
    let time_open = (0..line.len())
        .find(is_time_start)
        .ok_or(SkipReason::WrongFormat)?;
    let time_close = find_byte(line, time_open, b']').ok_or(SkipReason::Truncated)?;
    let Some(request_open) = find_byte(line, time_close, b'"') else {
        return Err(if line[time_close + 1..].trim_ascii().is_empty() {
            SkipReason::Truncated
        } else {
            SkipReason::WrongFormat
        });
    };
    let request_close = find_closing_quote(line, request_open + 1).ok_or(SkipReason::Truncated)?;
    Ok(Delimiters {
        time_open,
        time_close,
        request_close,
    })
}

/// `prefix` is the text before the time. A syslog host or a virtual host may come first, so the
/// peer is the rightmost public address, or else the first of the last run of private ones. The
/// fallbacks are a token with a port, and then the common format's host name.
fn find_prefix_addresses(prefix: &str) -> PrefixAddresses<'_> {
    let mut peer = None;
    let mut first_address = None;
    let mut token_with_port = None;
    let mut last_tokens = [""; 3];
    let mut has_public_peer = false;
    let mut is_after_address = false;
    for token in split_tokens(prefix) {
        last_tokens = [last_tokens[1], last_tokens[2], token];
        let client = if token.contains(',') {
            find_forwarded_client(token).map(strip_port)
        } else {
            Some(token)
        };
        let address = client
            .filter(|client| client.len() > 1)
            .and_then(parse_address);
        if let Some(address) = address {
            first_address.get_or_insert(token);
            if !is_private(address) || !has_public_peer && !is_after_address {
                peer = Some(token);
                has_public_peer = !is_private(address);
            }
        } else if strip_port(token) != token {
            token_with_port = Some(token);
        }
        is_after_address = address.is_some();
    }
    let [host_name, _ident, _user] = last_tokens;
    PrefixAddresses {
        peer: peer.or(token_with_port).unwrap_or(host_name),
        first: first_address.unwrap_or_default(),
    }
}

/// Splits `text` at whitespace that does not follow a comma, so that a list is one token.
fn split_tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    let is_separator = move |character: char| {
        std::mem::replace(&mut previous, character) != ',' && character.is_whitespace()
    };
    text.split(is_separator).filter(|token| !token.is_empty())
}

/// The index of the first quote at or after `start` that is not escaped by a backslash.
fn find_closing_quote(line: &str, start: usize) -> Option<usize> {
    let mut index = start;
    loop {
        index += memchr::memchr2(b'"', b'\\', line.as_bytes().get(index..)?)?;
        if line.as_bytes()[index] == b'"' {
            return Some(index);
        }
        index += 2;
    }
}

/// The index of the first `target` byte at or after `start`.
fn find_byte(text: &str, start: usize, target: u8) -> Option<usize> {
    let offset = text
        .as_bytes()
        .get(start..)?
        .iter()
        .position(|byte| *byte == target)?;
    Some(start + offset)
}
