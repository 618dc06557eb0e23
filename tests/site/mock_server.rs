//! A minimal HTTP server on the loopback interface.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

const STOP_PATH: &str = "/stop-serving";

pub struct MockServer {
    pub origin: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl MockServer {
    /// The request line and headers of each request so far.
    pub fn get_requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// Serves raw HTTP `responses` by path, and returns the server's origin. Other paths get a 404.
pub fn start_server(responses: &[(&str, String)]) -> String {
    let responses: HashMap<String, String> = responses
        .iter()
        .map(|(path, response)| (path.to_string(), response.clone()))
        .collect();
    let find_response = move |request: &str| responses.get(request.split(' ').nth(1)?).cloned();
    start_server_with(move |request| {
        find_response(request).unwrap_or_else(|| format_response("404 Not Found", ""))
    })
    .origin
}

/// `create_response` receives the request line and headers. A response without `Connection: close`
/// leaves its connection open, which simulates a stalled download.
pub fn start_server_with(
    mut create_response: impl FnMut(&str) -> String + Send + 'static,
) -> MockServer {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = MockServer {
        origin: format!("http://{}", listener.local_addr().unwrap()),
        requests: Arc::default(),
    };
    let requests = server.requests.clone();
    std::thread::spawn(move || {
        let mut stalled_streams = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty());
            let request = lines.collect::<Vec<_>>().join("\n");
            if request.contains(STOP_PATH) {
                return;
            }
            requests.lock().unwrap().push(request.clone());
            let response = create_response(&request);
            // The client may have been killed.
            let _ = stream.write_all(response.as_bytes());
            if !response.contains("Connection: close") {
                stalled_streams.push(stream);
            }
        }
    });
    server
}

/// `status` may be followed by header lines.
pub fn format_response(status: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    )
}

/// Returns once `origin` refuses connections.
pub fn stop_server(origin: &str) {
    while let Ok(mut stream) = TcpStream::connect(origin.trim_start_matches("http://")) {
        // The server may already have closed the connection.
        let _ = write!(stream, "GET {STOP_PATH} HTTP/1.1\r\n\r\n");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
