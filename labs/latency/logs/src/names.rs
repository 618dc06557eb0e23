//! The field names that are recognised without a parameter.

use enum_map::Enum;

/// What a field contributes to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Role {
    Time,
    Client,
    /// An X-Forwarded-For list, which replaces a client that is a trusted proxy.
    Forwarded,
    Cost,
    /// The request's duration, which is subtracted from its time.
    Elapsed,
}

/// Normalised names for each [`Role`], in descending priority. Some logs use `time` for a
/// duration, so its priority is low.
const ROLE_NAMES: [(Role, &str); 5] = [
    (
        Role::Time,
        "msec startutc starttime edgestarttimestamp requestcreationtime timestamp ts timeiso8601 timelocal \
         time datetime startedat createdat date",
    ),
    (
        Role::Client,
        "client clientid clientip clienthost clientaddr clientaddress clientipaddress remoteaddr \
         remoteip remoteaddress remotehost downstreamremoteaddress sourceip sourceipaddress \
         sourceaddress srcip srcaddr cip ip ipaddress ipaddr userid user",
    ),
    (
        Role::Forwarded,
        "xforwardedfor httpxforwardedfor forwardedfor xff",
    ),
    (Role::Cost, "cost"),
    (Role::Elapsed, "requesttime"),
];
/// JSON objects that describe the receiving side, so that their `ip` is not a client.
const SERVER_OBJECTS: &str =
    "destination dest dst server host upstream backend target local observer agent pod node";
/// JSON keys whose string may be a complete line of another log, as in Docker's `json-file` driver.
const WRAPPER_KEYS: &str = "log message msg line textpayload";
/// Names for the time that may instead date another object, such as an account or a route.
const GENERIC_TIME_NAMES: &str = "createdat date";
/// Separates a wrapper key from the name of a field in the wrapped line: `log/remote_addr`.
pub const WRAPPER_SEPARATOR: char = '/';

/// How well a field's path matches a role. A smaller value is a better match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    /// 0 inside a wrapped line, 1 for a column or a top-level key.
    pub depth: usize,
    name_index: usize,
}

/// Compares names, ignoring case, spaces and `_-@.`.
pub fn is_same_name(first: &str, second: &str) -> bool {
    normalize_name(first).eq(normalize_name(second))
}

fn normalize_name(name: &str) -> impl Iterator<Item = u8> {
    name.bytes()
        .filter(|byte| !b" _-@.".contains(byte))
        .map(|byte| byte.to_ascii_lowercase())
}

/// The index of `name` in the space-separated `list`.
fn find_name(list: &str, name: &str) -> Option<usize> {
    list.split(' ')
        .position(|candidate| normalize_name(name).eq(candidate.bytes()))
}

/// Whether `path` is a recognised name for the time, or matches the `time_field` parameter.
pub fn is_time_name(path: &str, time_field: &str) -> bool {
    matches!(match_role(path), Some((Role::Time, _)))
        || !time_field.is_empty() && is_same_name(path, time_field)
}

pub fn is_wrapper_key(path: &str) -> bool {
    find_name(WRAPPER_KEYS, path).is_some()
}

pub fn has_generic_time_name(path: &str) -> bool {
    path.rsplit('.')
        .next()
        .is_some_and(|name| find_name(GENERIC_TIME_NAMES, name).is_some())
}

/// Matches the last two segments of `path` together (`source.ip`), and then the last alone.
pub fn match_role(path: &str) -> Option<(Role, Priority)> {
    let wrapped_path = path
        .split_once(WRAPPER_SEPARATOR)
        .filter(|(key, _)| is_wrapper_key(key))
        .map(|(_, inner_path)| inner_path);
    let (path, base_depth) = wrapped_path.map_or((path, 1), |path| (path, 0));
    let mut starts = path
        .rmatch_indices('.')
        .map(|(index, _)| index + 1)
        .chain([0]);
    let last_start = starts.next();
    let pair_start = starts.next();
    [pair_start, last_start]
        .into_iter()
        .flatten()
        .find_map(|start| {
            let (parents, name) = path.split_at(start);
            let (role, name_index) = ROLE_NAMES
                .iter()
                .find_map(|(role, list)| Some((*role, find_name(list, name)?)))?;
            let is_server = parents
                .split('.')
                .any(|parent| find_name(SERVER_OBJECTS, parent).is_some());
            let depth = base_depth + parents.matches('.').count();
            (role != Role::Client || !is_server).then_some((role, Priority { depth, name_index }))
        })
}
