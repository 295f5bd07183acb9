// This app has a bug on purpose: the answer to an older query can arrive last, and is then shown.
// With ?fixed in the address, such an answer is ignored.

import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import "../common.css";

const isFixed = location.search === "?fixed";

function Search() {
  const [query, setQuery] = useState("");
  const [answer, setAnswer] = useState({ query: "", cities: [] });

  useEffect(() => {
    if (!query) return;
    let isStale = false;
    fetch(`/api/cities?q=${query}`)
      .then((response) => response.json())
      .then((cities) => {
        if (!(isFixed && isStale)) setAnswer({ query, cities });
      });
    return () => (isStale = true);
  }, [query]);

  useEffect(() => {
    if (answer.query) console.log(`showing results for ${answer.query}`);
  }, [answer]);

  return (
    <>
      <form>
        <input id="query" value={query} onChange={(event) => setQuery(event.target.value)} />
        <output id="answered">{answer.query}</output>
      </form>
      <ul>
        {answer.cities.map((city) => (
          <li key={city.id}>{city.name}</li>
        ))}
      </ul>
    </>
  );
}

createRoot(document.getElementById("app")).render(<Search />);
