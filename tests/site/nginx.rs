//! Runs the latency lab's exported configuration in a real nginx on the loopback interface.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use latency_model::format::NGINX_LOG_FORMAT;
use serde_json::Value;

use crate::{Sandbox, assert_contains_all, wait_until};

const REQUEST_COUNT: usize = 20;

/// An nginx process that serves one file behind a rate limit. Dropping it stops the process.
struct Nginx {
    process: Child,
    address: SocketAddr,
}

struct ResponseCounts {
    /// Responses with status 200.
    admitted: usize,
    /// Responses with status 429.
    rejected: usize,
}

impl Nginx {
    /// `snippet` has directives for the `http` block, an empty line, and directives for a location.
    fn start_server(sandbox: &Sandbox, snippet: &str) -> Self {
        let address = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap();
        let (http_directives, location_directives) = snippet.split_once("\n\n").unwrap();
        let temp_path_directives = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|module| format!("{module}_temp_path tmp;"))
            .concat();
        let configuration = format!(
            "daemon off; master_process off; pid nginx.pid; error_log error.log warn; events {{}}
            http {{
                {temp_path_directives}
                access_log access.log;
                {NGINX_LOG_FORMAT}
                access_log timed.log timed;
                {http_directives}
                server {{
                    listen {address};
                    location / {{
                        root .;
                        {location_directives}
                    }}
                }}
            }}"
        );
        sandbox.write_file("nginx.conf", configuration);
        sandbox.write_file("page", "hello");
        let program = std::env::var("FIELDLAB_NGINX").unwrap_or_else(|_| "nginx".to_owned());
        let process = Command::new(program)
            .args(["-e", "error.log", "-c", "nginx.conf", "-p"])
            .arg(sandbox.get_path(""))
            .spawn()
            .expect("nginx is missing. ./dev test installs it");
        let mut nginx = Self { process, address };
        // nginx writes its PID file after it binds the port.
        wait_until(|| {
            let is_running = nginx.process.try_wait().unwrap().is_none();
            assert!(is_running, "{snippet}\n{}", sandbox.read_file("error.log"));
            sandbox.get_path("nginx.pid").exists()
        });
        nginx
    }

    /// Sends `request_count` requests before reading any response.
    fn send_burst(&self, request_count: usize) -> ResponseCounts {
        let mut connections: Vec<_> = (0..request_count)
            .map(|_| TcpStream::connect(self.address).unwrap())
            .collect();
        for connection in &mut connections {
            connection.write_all(b"GET /page HTTP/1.0\r\n\r\n").unwrap();
        }
        let mut counts = ResponseCounts {
            admitted: 0,
            rejected: 0,
        };
        for connection in &mut connections {
            let mut response = String::new();
            connection.read_to_string(&mut response).unwrap();
            if response.starts_with("HTTP/1.1 200") {
                counts.admitted += 1;
            } else if response.starts_with("HTTP/1.1 429") {
                counts.rejected += 1;
            }
        }
        counts
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        // A panic here would abort the test process if a test is already unwinding.
        if let Err(error) = self.process.kill().and_then(|()| self.process.wait()) {
            eprintln!("cannot stop nginx: {error}");
        }
    }
}

/// Returns the latency lab's report for `file_name`. `params` has space-separated pairs.
fn run_latency_lab(sandbox: &Sandbox, file_name: &str, params: &str) -> Value {
    let mut arguments = vec!["run", "latency", file_name];
    arguments.extend(params.split_whitespace());
    serde_json::from_str(&sandbox.run_successfully(&arguments).stdout).unwrap()
}

fn get_nginx_snippet(report: &Value) -> &str {
    report["configuration"]["nginx"].as_str().unwrap()
}

#[test]
fn nginx_matches_prediction_for_simultaneous_burst_and_writes_importable_log() {
    // The rates are low, so that no token is refilled while a loaded machine sends the burst.
    for params in [
        "rate=0.1 burst=6",
        "rate=0.05 burst=1",
        "rate=0.123 burst=13 per=client",
        "rate=1 burst=25",
        "rate=0.25 burst=4 limiter=delay delay=2",
        "rate=0.25 burst=2 limiter=delay",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_file(
            "burst.csv",
            format!("time,client\n{}", "0,a\n".repeat(REQUEST_COUNT)),
        );
        let prediction = run_latency_lab(&sandbox, "burst.csv", params);
        let nginx = Nginx::start_server(&sandbox, get_nginx_snippet(&prediction));

        let counts = nginx.send_burst(REQUEST_COUNT);
        let delayed_count = sandbox
            .read_file("error.log")
            .matches("delaying request")
            .count();
        assert_eq!(prediction["admitted"], counts.admitted, "{params}");
        assert_eq!(prediction["refused"], counts.rejected, "{params}");
        assert_eq!(prediction["file"]["delayed"], delayed_count, "{params}");

        let log_report = run_latency_lab(&sandbox, "access.log", params);
        assert_eq!(log_report["requests"], REQUEST_COUNT, "{params}");
        assert_eq!(log_report["skipped"], 0, "{params}");
        assert_eq!(log_report["file"]["clients"], 1, "{params}");
    }
}

#[test]
fn nginx_rejects_nothing_with_burst_size_recommended_from_second_resolution_log() {
    // Each is a time in milliseconds and a request count. The first two span a second boundary.
    const BURSTS: [(u64, usize); 5] =
        [(990, 30), (1_010, 30), (1_600, 3), (2_950, 24), (3_020, 12)];
    let sandbox = Sandbox::new();
    let format_burst = |(time_ms, request_count): (u64, usize)| {
        let second = time_ms / 1_000;
        format!("127.0.0.1 - - [31/Jan/2027:12:00:0{second} +0000] \"GET /page HTTP/1.0\" 200 5\n")
            .repeat(request_count)
    };
    sandbox.write_file("seconds.log", BURSTS.map(format_burst).concat());
    let count_rejections = |burst_size: &Value| {
        let report = run_latency_lab(
            &sandbox,
            "seconds.log",
            &format!("rate=50 burst={burst_size}"),
        );
        let server_sandbox = Sandbox::new();
        let nginx = Nginx::start_server(&server_sandbox, get_nginx_snippet(&report));
        let mut previous_time_ms = BURSTS[0].0;
        let mut rejected_count = 0;
        for (time_ms, request_count) in BURSTS {
            // Each gap starts after the previous responses, so machine load can only lengthen it.
            sleep(Duration::from_millis(time_ms - previous_time_ms));
            previous_time_ms = time_ms;
            let counts = nginx.send_burst(request_count);
            assert_eq!(counts.admitted + counts.rejected, request_count);
            rejected_count += counts.rejected;
        }
        rejected_count
    };
    let sizing = run_latency_lab(&sandbox, "seconds.log", "rate=50 burst=1");
    assert_eq!(count_rejections(&sizing["smallest_burst"]), 0);
    assert_eq!(sizing["smallest_burst"], 63);
    assert!(count_rejections(&sizing["file"]["even_spread"]["smallest_burst"]) > 0);
}

#[test]
fn nginx_log_format_gives_exact_timestamps() {
    let sandbox = Sandbox::new();
    let nginx = Nginx::start_server(&sandbox, "\n\n");
    for _ in 0..REQUEST_COUNT {
        nginx.send_burst(1);
        sleep(Duration::from_millis(2));
    }
    let report = run_latency_lab(&sandbox, "timed.log", "");
    let file = &report["file"];
    assert_eq!(file["fields"]["time"], "msec");
    assert_eq!(file["fields"]["duration"], "request_time");
    assert_eq!(file["requests"], REQUEST_COUNT);
    assert_eq!(file["clients"], 1);
    assert_eq!(file["random_spreads"], 0);
    let output = sandbox.run_successfully(&["run", "latency", "per=client", "timed.log"]);
    assert_contains_all(
        &output.stderr,
        &["warning: timed.log: The only client is 127.0.0.1"],
    );
}
