//! A client's call, and the ways in which it can fail. Clients match on the texts, so they are Chromium's.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tabscope_words::Phrase;

pub type Reply<T = Value> = Result<T, Error>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub id: i64,
    pub method: String,
    pub session_id: Option<String>,
    params: Option<Box<RawValue>>,
}

impl Call {
    pub fn raw_params(&self) -> &str {
        self.params.as_ref().map_or("{}", |params| params.get())
    }

    pub fn params<'a, T: Deserialize<'a>>(&'a self) -> Reply<T> {
        serde_json::from_str(self.raw_params()).map_err(Error::invalid)
    }

    pub fn domain(&self) -> &str {
        self.method.split('.').next().unwrap_or_default()
    }

    pub fn unknown<T>(&self) -> Reply<T> {
        Err(Error::new(format!("'{}' wasn't found", self.method)))
    }

    /// For a switch that clients always send, and of which tabscope has one position.
    pub fn only_with(&self, name: &str, value: Value) -> Reply {
        match &self.params::<Value>()?[name] {
            given if *given == value => done(),
            given => Err(Error::new(format!("{} with {name}: {given} is not supported", self.method))),
        }
    }
}

pub fn done() -> Reply {
    Ok(json!({}))
}

#[derive(Clone, Serialize)]
pub struct Error {
    pub code: i32,
    pub message: String,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Error {
        let message = message.into();
        Error { code: if message.ends_with("' wasn't found") { -32601 } else { -32000 }, message }
    }

    pub fn invalid(why: impl std::fmt::Display) -> Error {
        Error { code: -32602, message: format!("Invalid parameters: {why}") }
    }
}

impl From<Phrase> for Error {
    fn from(why: Phrase) -> Error {
        Error::new(why.to_string())
    }
}

/// For work that may wait for a child or for the network.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
}
