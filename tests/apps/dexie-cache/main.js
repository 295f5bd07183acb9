import Dexie, { liveQuery } from "dexie";
import { showLines } from "../show-lines.js";

const database = new Dexie("atlas");
database.version(1).stores({ cities: "id, &name, people" });
const { cities } = database;

liveQuery(() => cities.where("people").above(1000).toArray()).subscribe((large) =>
  showLines(...large.map(({ name }) => name)),
);

document.getElementById("save").onclick = async () =>
  cities.bulkPut(await (await fetch("/api/cities")).json());
document.getElementById("grow").onclick = () =>
  database.transaction("rw", cities, async () => {
    const { id, people } = await cities.get({ name: "Bergen" });
    await cities.update(id, { people: people * 10 });
  });
