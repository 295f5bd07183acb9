/** @jsxImportSource preact */
import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import "../common.css";

function Chat() {
  const socket = useRef(null);
  const [status, setStatus] = useState("connecting");
  const [lines, setLines] = useState([]);

  useEffect(() => {
    const connection = (socket.current = new WebSocket(`ws://${location.host}/api/chat`, ["chat", "other"]));
    connection.onopen = () => setStatus(`open: ${connection.protocol}`);
    connection.onclose = ({ code, reason, wasClean }) => setStatus(`closed: ${code} ${reason} ${wasClean}`);
    connection.onmessage = async ({ data }) => {
      const line = data instanceof Blob ? `file: ${await data.text()}` : data;
      setLines((earlier) => [...earlier, line]);
    };
    return () => connection.close();
  }, []);

  function send(event) {
    event.preventDefault();
    socket.current.send(new FormData(event.target).get("line"));
    event.target.reset();
  }

  return (
    <>
      <form onSubmit={send}>
        <input name="line" />
        <button>Send</button>
        <button id="file" type="button" onClick={() => socket.current.send(new Blob(["附件"]))}>
          Send a file
        </button>
        <button id="leave" type="button" onClick={() => socket.current.close(4000, "bye")}>
          Leave
        </button>
      </form>
      <p id="status">{status}</p>
      <List lines={lines} />
    </>
  );
}

function News() {
  const [lines, setLines] = useState([]);
  useEffect(() => {
    const source = new EventSource("/api/news");
    source.addEventListener("news", ({ data }) => setLines((earlier) => [...earlier, data]));
    return () => source.close();
  }, []);
  return <List lines={lines} />;
}

function List({ lines }) {
  return (
    <ul>
      {lines.map((line, index) => (
        <li key={index} class="good">
          {line}
        </li>
      ))}
    </ul>
  );
}

function App() {
  const [path, setPath] = useState(location.pathname);
  useEffect(() => addEventListener("popstate", () => setPath(location.pathname)), []);

  function navigate(event) {
    event.preventDefault();
    history.pushState(null, "", event.currentTarget.href);
    setPath(location.pathname);
  }

  return (
    <>
      <nav>
        <svg width="24" height="24" viewBox="0 0 24 24">
          <circle cx="12" cy="12" r="12" fill="#e12d39" />
        </svg>
        <a id="chat" href="/" onClick={navigate}>
          Chat
        </a>
        <a id="news" href="/news" onClick={navigate}>
          News
        </a>
      </nav>
      {path === "/news" ? <News /> : <Chat />}
    </>
  );
}

render(<App />, document.getElementById("app"));
