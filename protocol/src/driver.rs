//! What a test driver and a document say to each other. Only glue reads the methods and their JSON.

use crate::schedule::Name;
use crate::{CommandId, Private};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Debug};
use std::sync::Arc;
use strum::IntoStaticStr;

/// A method of the DevTools protocol, with its parameters.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Method {
    pub name: String,
    pub params: Private<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DriverCall {
    pub id: CommandId,
    pub method: Method,
    /// Under a schedule: the test's action that it is part of, and where that stands in the test.
    pub action: Option<(Name, Option<Arc<str>>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
pub enum DriverNews {
    /// The JSON of a call's result, or the message of its error.
    Result(CommandId, Result<Private<String>, String>),
    Event(Method),
}

impl Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Debug for DriverCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}, {:?}", self.id, self.method)
    }
}
