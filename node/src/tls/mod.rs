//! TLS connections, by rustls. They do no I/O: glue carries their bytes over any stream.

mod certificates;
mod config;
mod keys;
mod sessions;

use config::Records;
use rustls::server::{Accepted, AcceptedAlert, Acceptor};
use rustls::{Connection, Error, HandshakeKind};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{Read, Write};
use std::rc::Rc;
use std::sync::Arc;
use tabscope_runtime::engine::{Binary, Js, Natives, Object, Text, Value, function, undefined};
use tabscope_runtime::object;

enum Stage {
    /// A server waits for the ClientHello.
    Listening(Box<Acceptor>),
    /// Glue is choosing how to answer it.
    Greeted(Box<Accepted>),
    Open(Box<Connection>),
    Failed,
}

struct Tls {
    stage: Stage,
    unread: VecDeque<u8>,
    plain: Vec<u8>,
    output: Vec<u8>,
    is_peer_closed: bool,
    records: Arc<Records>,
}

fn general(error: std::io::Error) -> Error {
    Error::General(error.to_string())
}

impl Tls {
    fn open(&mut self, connection: impl Into<Connection>) {
        let mut connection = Box::new(connection.into());
        connection.set_buffer_limit(None);
        self.stage = Stage::Open(connection);
    }

    fn refuse(&mut self, (error, mut alert): (Error, AcceptedAlert)) -> Error {
        alert.write_all(&mut self.output).ok();
        self.stage = Stage::Failed;
        error
    }

    /// Goes as far as the bytes that have come allow.
    fn advance(&mut self) -> Result<(), Error> {
        loop {
            match &mut self.stage {
                Stage::Listening(acceptor) if !self.unread.is_empty() => {
                    acceptor.read_tls(&mut self.unread).map_err(general)?;
                    match acceptor.accept() {
                        Ok(Some(accepted)) => self.stage = Stage::Greeted(Box::new(accepted)),
                        Ok(None) => {}
                        Err(refusal) => return Err(self.refuse(refusal)),
                    }
                }
                Stage::Open(connection) => {
                    let state = connection.process_new_packets();
                    // This fails once all has been read, and until more comes.
                    connection.reader().read_to_end(&mut self.plain).ok();
                    self.is_peer_closed = state?.peer_has_closed();
                    if self.is_peer_closed || self.unread.is_empty() {
                        return Ok(());
                    }
                    connection.read_tls(&mut self.unread).map_err(general)?;
                }
                _ => return Ok(()),
            }
        }
    }

    /// `TlsProgress` of `native.d.ts`.
    fn progress(&mut self, outcome: Result<(), Error>) -> Js<Value> {
        let (mut is_handshaking, mut hello) = (true, None);
        match &mut self.stage {
            Stage::Open(connection) => {
                while connection.wants_write() && connection.write_tls(&mut self.output).is_ok() {}
                is_handshaking = connection.is_handshaking();
            }
            Stage::Greeted(accepted) => hello = Some(describe_hello(accepted)?),
            Stage::Listening(_) | Stage::Failed => {}
        }
        let (key_log, sessions) = self.records.take();
        object! {
            "plain": Binary(std::mem::take(&mut self.plain)),
            "output": Binary(std::mem::take(&mut self.output)),
            "hello": hello,
            "isHandshaking": is_handshaking,
            "isPeerClosed": self.is_peer_closed,
            "keyLog": key_log,
            "sessions": sessions,
            "fault": outcome.as_ref().err().map(|error| format!("{error:?}")),
            "faultText": outcome.as_ref().err().map(Error::to_string),
        }
    }

    fn connection(&mut self) -> Option<&mut Connection> {
        if let Stage::Open(connection) = &mut self.stage { Some(connection.as_mut()) } else { None }
    }

    /// Starts a client's handshake, or answers a ClientHello.
    fn start(&mut self, options: &Object) -> Js<Value> {
        let options = config::Options::read(options)?;
        let opened = match std::mem::replace(&mut self.stage, Stage::Failed) {
            Stage::Greeted(accepted) => options.for_server(&self.records).and_then(|config| {
                let connection = accepted.into_connection(config).map_err(|refusal| self.refuse(refusal))?;
                self.open(connection);
                Ok(())
            }),
            _ => options.connect(&self.records).map(|connection| self.open(connection)),
        };
        let outcome = opened.and_then(|()| self.advance());
        self.progress(outcome)
    }

    /// `TlsFacts` of `native.d.ts`.
    fn describe(&mut self) -> Js<Value> {
        let Some(connection) = self.connection() else { return Ok(undefined()) };
        let chain = connection.peer_certificates().unwrap_or_default();
        object! {
            "version": connection.protocol_version().map(u16::from),
            "suite": connection.negotiated_cipher_suite().map(|suite| u16::from(suite.suite())),
            "group": connection.negotiated_key_exchange_group().map(|group| u16::from(group.name())),
            "protocol": connection.alpn_protocol().map(|name| Binary(name.into())),
            "isResumed": connection.handshake_kind() == Some(HandshakeKind::Resumed),
            "peerChain": chain.iter().map(|certificate| Binary(certificate.to_vec())).collect::<Vec<_>>(),
        }
    }
}

fn describe_hello(accepted: &Accepted) -> Js<Value> {
    let hello = accepted.client_hello();
    object! {
        "servername": hello.server_name(),
        "protocols": hello.alpn().into_iter().flatten().map(|name| Binary(name.into())).collect::<Vec<_>>(),
        "suites": hello.cipher_suites().iter().map(|suite| u16::from(*suite)).collect::<Vec<_>>(),
    }
}

/// Gives the connection as a set of functions, so that it is freed with its socket.
fn create() -> Js<Value> {
    let tls = Rc::new(RefCell::new(Tls {
        stage: Stage::Listening(Box::default()),
        unread: VecDeque::new(),
        plain: Vec::new(),
        output: Vec::new(),
        is_peer_closed: false,
        records: Arc::default(),
    }));
    let [starter, receiver, sender, closer, describer, exporter] = [(); 6].map(|()| tls.clone());
    let receive = move |Binary(bytes): Binary| {
        let mut tls = receiver.borrow_mut();
        tls.unread.extend(bytes);
        let outcome = tls.advance();
        tls.progress(outcome)
    };
    let send = move |Binary(bytes): Binary| {
        let mut tls = sender.borrow_mut();
        let outcome = tls.connection().map_or(Ok(()), |connection| connection.writer().write_all(&bytes));
        tls.progress(outcome.map_err(general))
    };
    let close = move || {
        let mut tls = closer.borrow_mut();
        tls.connection().into_iter().for_each(|connection| connection.send_close_notify());
        tls.progress(Ok(()))
    };
    let export = move |length: usize, Text(label): Text, context: Option<Binary>| {
        let (mut tls, context) = (exporter.borrow_mut(), context.map(|context| context.0));
        let bytes = tls.connection()?.export_keying_material(vec![0; length], label.as_bytes(), context.as_deref());
        bytes.ok().map(Binary)
    };
    object! {
        "start": function("start", move |options: Object| starter.borrow_mut().start(&options))?,
        "receive": function("receive", receive)?,
        "send": function("send", send)?,
        "close": function("close", close)?,
        "describe": function("describe", move || describer.borrow_mut().describe())?,
        "exportKeyingMaterial": function("exportKeyingMaterial", export)?,
    }
}

pub fn install(natives: &Natives) {
    natives.add("createTlsConnection", create);
    natives.add("publicKeyOf", |Binary(pem)| config::public_key_of(&pem).map(Binary));
    certificates::install(natives);
    keys::install(natives);
}
