import axios from "axios";
import "../common.css";

const note = document.getElementById("note");
const api = axios.create({ baseURL: "/api" });
api.interceptors.request.use((config) => {
  config.adapter = document.forms[0].elements.adapter.value;
  config.headers.set("X-Adapter", config.adapter);
  return config;
});

const ACTIONS = {
  async get() {
    const { data } = await api.get("cities", { params: { q: "bei" } });
    return data[0].local;
  },
  async post() {
    const { data } = await api.post("echo", { note: note.value });
    return `${data.headers["x-adapter"]} ${data.headers["content-type"]} ${data.text}`;
  },
  async upload() {
    const { data } = await api.postForm("echo", { file: new File([note.value], "note.txt") });
    return data.fields.file;
  },
  async download() {
    const { data } = await api.get("cities?q=z", { responseType: "blob" });
    return `${data.type} ${await data.text()}`;
  },
  missing: () => api.get("missing"),
  timeout: () => api.get("never", { timeout: 20 }),
  cancel() {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), 20);
    return api.get("never", { signal: controller.signal });
  },
};

function describe(error) {
  if (axios.isCancel(error)) return "canceled";
  if (error.response) return `${error.response.status} ${error.response.data.error}`;
  return /timeout/.test(error.message) ? "timed out" : `${error}`;
}

function report(className, textContent) {
  document
    .querySelector("ul")
    .append(Object.assign(document.createElement("li"), { className, textContent }));
}

for (const [name, action] of Object.entries(ACTIONS)) {
  const onclick = () =>
    action().then(
      (text) => report("good", text),
      (error) => report("bad", describe(error)),
    );
  document
    .querySelector("nav")
    .append(Object.assign(document.createElement("button"), { id: name, textContent: name, onclick }));
}
