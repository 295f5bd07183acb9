import { Suspense, lazy, useEffect, useReducer, useState, useTransition } from "react";

const Summary = lazy(() => import("./summary.jsx"));

const FILTERS = { all: () => true, open: (task) => !task.done };

function update(tasks, { type, id, title }) {
  if (type === "add") return [...tasks, { id, title, done: false }];
  if (type === "toggle") return tasks.map((task) => (task.id === id ? { ...task, done: !task.done } : task));
  return tasks.filter((task) => task.id !== id);
}

function NewTask({ onAdd }) {
  const [title, setTitle] = useState("");
  function submit(event) {
    event.preventDefault();
    onAdd(title);
    setTitle("");
  }
  return (
    <form onSubmit={submit}>
      <input
        id="title"
        placeholder="What needs doing?"
        value={title}
        onChange={(e) => setTitle(e.target.value)}
      />
      <button id="add" disabled={!title}>
        Add
      </button>
    </form>
  );
}

export function Board() {
  const [tasks, dispatch] = useReducer(update, null, () => JSON.parse(localStorage.tasks ?? "[]"));
  const [filter, setFilter] = useState("all");
  const [showsSummary, setShowsSummary] = useState(false);
  const [, startTransition] = useTransition();
  useEffect(() => localStorage.setItem("tasks", JSON.stringify(tasks)), [tasks]);

  return (
    <>
      <NewTask onAdd={(title) => dispatch({ type: "add", id: crypto.randomUUID(), title })} />
      <ul>
        {tasks.filter(FILTERS[filter]).map(({ id, title, done }) => (
          <li key={id} className={done ? "good" : undefined}>
            <input type="checkbox" checked={done} onChange={() => dispatch({ type: "toggle", id })} />
            <span style={{ flex: 1, textDecoration: done ? "line-through" : "none" }}>{title}</span>
            <button onClick={() => dispatch({ type: "remove", id })}>Remove</button>
          </li>
        ))}
      </ul>
      <nav>
        {Object.keys(FILTERS).map((name) => (
          <button
            key={name}
            id={name}
            disabled={name === filter}
            onClick={() => startTransition(() => setFilter(name))}
          >
            {name}
          </button>
        ))}
        <button id="summary" onClick={() => setShowsSummary(true)}>
          Summary
        </button>
      </nav>
      <Suspense fallback="Loading">
        {showsSummary && <Summary tasks={tasks} onClose={() => setShowsSummary(false)} />}
      </Suspense>
    </>
  );
}
