//! Tokens that earlier releases printed. They are never made again: they stand for those that users have saved.

use crate::common::{Folder, run};

#[test]
fn version_1_keeps_reads_of_blobs_in_order() {
    let folder = Folder::new();
    let page = folder.write(
        "page.html",
        "<script>for (const name of 'ab') new Blob([name]).text().then(console.log);
        onmessage = () => console.log('message'); postMessage(0)</script>",
    );
    run(&["run", "--schedule", "v1", &page]).exits(0).prints(&["a", "b", "message"]);
    run(&["run", "--schedule", "v1.29ZDoF8o6RI", &page]).exits(0).prints(&["a", "message", "b"]);
    run(&["run", "--schedule", "v1.ypcXUF8o6RI", &page]).exits(0).prints(&["message", "a", "b"]);
}

#[test]
fn version_1_keeps_its_names_for_the_events_of_sockets() {
    let folder = Folder::new();
    let script = folder.write(
        "script.js",
        "const net = require('net');
        const server = net.createServer((socket) => socket.on('data', (data) => console.log(`${data}`))).unref();
        server.listen(0, '127.0.0.1', () => {
          for (const name of 'ab') net.connect(server.address().port, '127.0.0.1').end(name);
        });",
    );
    run(&["node", "--schedule", "v1.AYIOymQJcznu0boE_xDnVA", &script]).exits(0).prints(&["b", "a"]);
}
