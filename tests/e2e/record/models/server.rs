//! A provider on loopback. It checks every request, and answers from a script or else well.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::panic::catch_unwind;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Instant;

use serde_json::Value;

use super::protocols::{Provider, Stop};
use crate::harness::wait_until;

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    headers: HashMap<String, String>,
    pub body: String,
    pub prompt: String,
    pub arrived: Instant,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let first = lines.next()?;
        let headers: HashMap<String, String> = lines
            .map_while(|line| {
                let (name, value) = line.split_once(": ")?;
                Some((name.to_lowercase(), value.to_owned()))
            })
            .collect();
        let length = headers
            .get("content-length")
            .map_or(0, |n| n.parse().unwrap());
        let mut body = vec![0; length];
        reader.read_exact(&mut body).ok()?;
        let mut words = first.split(' ');
        Some(Self {
            method: words.next()?.to_owned(),
            path: words.next()?.to_owned(),
            headers,
            body: String::from_utf8(body).unwrap(),
            prompt: String::new(),
            arrived: Instant::now(),
        })
    }
}

#[derive(Clone)]
pub enum Answer {
    Good,
    /// A good one, once `release` is called.
    Held,
    /// The model's text.
    Text(String, Stop),
    /// The provider's error object with this message.
    Error(u16, &'static str),
    /// A status, header lines that each end in CRLF, and a body.
    Raw(u16, String, String),
    /// The connection closes in the middle of the body.
    Cut,
    /// This start of a response, and then letters for as long as the client reads.
    Endless(&'static str),
}

impl Answer {
    pub fn of(annotation: &Value) -> Self {
        Self::Text(annotation.to_string(), Stop::Finished)
    }

    pub fn body(status: u16, body: impl ToString) -> Self {
        Self::Raw(status, String::new(), body.to_string())
    }
}

#[derive(Default)]
struct State {
    script: VecDeque<Answer>,
    after_script: Option<Answer>,
    refused_fields: Vec<(&'static str, Answer)>,
    has_refused: bool,
    requests: Vec<Request>,
    malformed: usize,
    releases: usize,
    is_closed: bool,
}

pub struct Server {
    provider: Provider,
    address: SocketAddr,
    shared: Arc<(Mutex<State>, Condvar)>,
}

impl Server {
    pub fn start(provider: Provider) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            provider,
            address: listener.local_addr().unwrap(),
            shared: Arc::default(),
        };
        let shared = server.shared.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if shared.0.lock().unwrap().is_closed {
                    break;
                }
                let shared = shared.clone();
                thread::spawn(move || serve(provider, stream, &shared));
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}{}", self.address, self.provider.prefix())
    }

    /// The next answers, in order.
    pub fn script(&self, answers: impl IntoIterator<Item = Answer>) {
        self.state().script.extend(answers);
    }

    /// Every answer after the script.
    pub fn always(&self, answer: Answer) {
        self.state().after_script = Some(answer);
    }

    /// The answer to every request that has this field.
    pub fn refuse(&self, field: &'static str, answer: Answer) {
        self.state().refused_fields.push((field, answer));
    }

    /// Answers the requests that are held now.
    pub fn release(&self) {
        self.state().releases += 1;
        self.shared.1.notify_all();
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }

    pub fn count(&self) -> usize {
        self.state().requests.len()
    }

    pub fn last(&self) -> Request {
        self.requests().pop().expect("no request arrived")
    }

    #[track_caller]
    pub fn wait_for(&self, count: usize) {
        wait_until("the requests arrive", || self.count() >= count);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.shared.0.lock().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state().is_closed = true;
        self.release();
        // Wakes the listener, so that it sees that it is closed.
        let _ = TcpStream::connect(self.address);
        let malformed = self.state().malformed;
        assert!(
            malformed == 0 || thread::panicking(),
            "{malformed} malformed request(s)"
        );
    }
}

fn serve(provider: Provider, mut stream: TcpStream, (state, released): &(Mutex<State>, Condvar)) {
    let Some(mut request) = Request::read(&stream) else {
        return;
    };
    let has_refused = state.lock().unwrap().has_refused;
    let prompt = catch_unwind(|| provider.check(&request, has_refused));
    let mut state = state.lock().unwrap();
    state.malformed += usize::from(prompt.is_err());
    request.prompt = prompt.unwrap_or_default();
    let good = super::annotation_for(&request.prompt).to_string();
    let refusal = (state.refused_fields.iter())
        .find(|(field, _)| request.method == "POST" && request.json().get(field).is_some())
        .map(|(_, answer)| answer.clone());
    state.has_refused |= refusal.is_some();
    state.requests.push(request);
    let answer = refusal
        .or_else(|| state.script.pop_front())
        .or(state.after_script.clone())
        .unwrap_or(Answer::Good);
    let releases = state.releases;
    drop(released.wait_while(state, |state| {
        matches!(answer, Answer::Held) && state.releases == releases && !state.is_closed
    }));

    let plain = |status, body: Value| (status, String::new(), body.to_string());
    let is_cut = matches!(answer, Answer::Cut);
    let (status, headers, body) = match answer {
        Answer::Good | Answer::Held | Answer::Cut => {
            plain(200, provider.reply(&good, Stop::Finished))
        }
        Answer::Text(text, stop) => plain(200, provider.reply(&text, stop)),
        Answer::Error(status, message) => plain(status, provider.error(status, message)),
        Answer::Raw(status, headers, body) => (status, headers, body),
        Answer::Endless(start) => {
            let _ = std::io::copy(
                &mut start.as_bytes().chain(std::io::repeat(b'a')),
                &mut stream,
            );
            return;
        }
    };
    let length = body.len();
    let sent = if is_cut { &body[..length / 2] } else { &body };
    let head = format!(
        "HTTP/1.1 {status} Status\r\n{headers}content-length: {length}\r\nconnection: close\r\n\r\n"
    );
    // The client is free to have given up.
    let _ = stream.write_all((head + sent).as_bytes());
}
