//! The head of an HTTP/1 message, by httparse.

use httparse::{EMPTY_HEADER, Header, Request, Response, Status};
use tabscope_runtime::engine::{Binary, Js, Natives, Value, to_js, undefined};
use tabscope_runtime::object;

/// Node's `maxHeadersCount`.
const HEADERS: usize = 2000;

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| char::from(*byte)).collect()
}

fn flatten(headers: &[Header]) -> Vec<String> {
    headers.iter().flat_map(|header| [header.name.into(), latin1(header.value.trim_ascii())]).collect()
}

fn parse_head(Binary(bytes): Binary, is_request: bool) -> Js<Value> {
    let mut headers = vec![EMPTY_HEADER; HEADERS.min(bytes.len() / 3)];
    let (status, head) = if is_request {
        let mut request = Request::new(&mut headers);
        let status = request.parse(&bytes);
        let path = request.path.map(|path| latin1(path.as_bytes()));
        (
            status,
            object! { "minorVersion": request.version, "headers": flatten(request.headers), "method": request.method, "path": path },
        )
    } else {
        let mut response = Response::new(&mut headers);
        let status = response.parse(&bytes);
        (
            status,
            object! { "minorVersion": response.version, "headers": flatten(response.headers), "status": response.code, "reason": response.reason },
        )
    };
    match status {
        Ok(Status::Complete(length)) => {
            head.and_then(|head| head.get::<tabscope_runtime::engine::Object>()?.set("length", length).map(|()| head))
        }
        Ok(Status::Partial) => Ok(undefined()),
        Err(fault) => to_js(fault.to_string()),
    }
}

/// Whether the bytes are nothing, or exactly one request that changes no server.
pub fn only_reads(bytes: &[u8]) -> bool {
    let mut headers = [EMPTY_HEADER; 64];
    let mut request = Request::new(&mut headers);
    bytes.is_empty()
        || (request.parse(bytes) == Ok(Status::Complete(bytes.len()))
            && request.method.is_some_and(|method| !tabscope_protocol::net::may_change_server(method))
            && !request.headers.iter().any(|header| header.name.eq_ignore_ascii_case("upgrade")))
}

pub fn install(natives: &Natives) {
    natives.add("parseHttpHead", parse_head);
}
