//! Starts a studio, and asks it what its page would.

use crate::folder::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

pub struct Studio {
    pub process: Child,
    pub host: String,
    pub token: String,
    replies: BufReader<ChildStdout>,
}

/// Tries `check` until it gives something.
#[track_caller]
pub fn eventually<T>(mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "it never happens");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

impl Studio {
    /// `command` is `studio ...` or `drive ... --studio`.
    pub fn start(folder: &Folder, command: &str) -> Self {
        let mut process = folder.command(&format!("{command} --no-open --port 0"), b"");
        process.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = process.spawn().unwrap();
        let mut replies = BufReader::new(process.stdout.take().unwrap());
        let is_address = |line: &String| line.starts_with("http://");
        let address = match command.starts_with("drive") {
            true => BufReader::new(process.stderr.as_mut().unwrap())
                .lines()
                .map_while(Result::ok)
                .find(is_address),
            false => (&mut replies).lines().map_while(Result::ok).next(),
        };
        let address = address.unwrap_or_else(|| {
            panic!("{:?}", std::io::read_to_string(process.stderr.take().unwrap()))
        });
        let ["http:", "", host, token, ""] = address.split('/').collect::<Vec<_>>()[..] else {
            panic!("{address}")
        };
        Self { process, host: host.to_owned(), token: token.to_owned(), replies }
    }

    pub fn open(&self, request: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let head = format!(
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}"
        );
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    /// The status and the body.
    pub fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut response = String::new();
        self.open(request, headers, body).read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    /// The answer, or why the request is refused.
    pub fn attempt(&self, name: &str, mut details: Value) -> Result<Value, String> {
        details["ask"] = json!(name);
        let (line, host) = (format!("POST /{}/api", self.token), format!("Host: {}", self.host));
        let (status, body) = self.send(&line, &host, &details.to_string());
        let answer: Value = serde_json::from_str(&body).unwrap();
        if status == 200 { Ok(answer) } else { Err(answer["error"].as_str().unwrap().to_owned()) }
    }

    #[track_caller]
    pub fn ask(&self, name: &str, details: Value) -> Value {
        self.attempt(name, details).unwrap()
    }

    #[track_caller]
    pub fn get(&self, name: &str) -> Value {
        self.ask(name, json!({}))
    }

    pub fn status(&self) -> Value {
        self.get("frame")["status"].take()
    }

    /// Waits until the run stands still, and gives its status.
    pub fn settle(&self) -> Value {
        eventually(|| Some(self.status()).filter(|it| it["seeking"].is_null()))
    }

    pub fn go_to(&self, tick: u64) -> Value {
        self.ask("seek", json!({"tick": tick}));
        self.settle()
    }

    /// The history, once its plots are whole.
    pub fn history(&self) -> Value {
        eventually(|| Some(self.get("history")).filter(|it| it["is_filling_plots"] == false))
    }

    /// Every event that passes a filter, page by page.
    pub fn events(&self, hidden: &[&str], actor: Option<&str>, text: &str) -> Vec<Value> {
        let (filter, mut all) =
            (json!({"hidden": hidden, "actor": actor, "text": text}), Vec::new());
        loop {
            let page = || self.ask("events", json!({"filter": filter, "start": all.len()}));
            let page = eventually(|| Some(page()).filter(|it| it["is_searching"] == false));
            all.extend_from_slice(list(&page["marks"]));
            if page["total"] == all.len() {
                return all;
            }
        }
    }

    pub fn tunable(&self, name: &str) -> Value {
        list(&self.get("program")["tunables"]).iter().find(|it| it["name"] == name).unwrap().clone()
    }

    /// Gives `ease drive` one line, and reads its reply.
    pub fn drive(&mut self, line: &Value) -> Value {
        self.process.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
        serde_json::from_str(&(&mut self.replies).lines().next().unwrap().unwrap()).unwrap()
    }

    /// The most memory that the process has had, in MiB.
    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line = status.lines().find_map(|it| it.strip_prefix("VmHWM:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
