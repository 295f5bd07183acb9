// What the binary gives the page: see docs/inspector-api.md and docs/trace-format.md.

type Language = "en" | "zh";
type Translated = Record<Language, string>;
type CodeKind = "script" | "module" | "html" | "node" | "shell";
type EventId = number | string;

interface Frame {
  name: string;
  site?: string;
}

interface TraceEvent {
  ph: string;
  cat: string;
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  args: Record<string, any>;
}

type Reply = { ok: boolean; error?: string; words?: Translated } & Record<string, any>;

interface TranscriptEntry {
  ts: number;
  say?: Translated;
  command?: string;
  reply?: Reply;
}

/** What the binary has worked out about an event. Numbers are positions in `traceEvents`. */
interface Note {
  sentence?: string;
  about?: number;
  cause?: number;
  through?: number[];
  lost?: boolean;
  label?: [kind: string, detail: string];
}

/** From an event backwards, and whether that reaches the first cause. */
interface Chain {
  links: TraceEvent[];
  complete: boolean;
}

interface Recording {
  traceEvents: TraceEvent[];
  /** One for each event. The live trace has none. */
  notes?: Note[];
  cut: null | "steps" | "events" | "time" | "file";
  /** How long it had run, if it was cut for time. */
  seconds?: number;
  transcript?: TranscriptEntry[];
  failed_command?: FailedCommand;
}

/** A line of "After load" that could not be carried out. */
interface FailedCommand {
  command: string;
  error: string;
  words?: Translated;
}

interface Program {
  code: string;
  kind: CodeKind;
  node10?: boolean;
  commands?: string[];
}

interface Outcome {
  console: string[];
  errors: string[];
  warnings: string[];
  schedule: string;
  dom: string | null;
  controls: string[];
  ending: string | null;
  ending_words?: Translated | null;
  changes: string[];
  changes_words?: Translated[];
  failed_command?: FailedCommand | null;
  recording?: Recording;
}

interface Exploration {
  runs: number;
  exhausted: boolean;
  depth?: number;
  left_out?: { kind: string; text: string; words?: Translated }[];
  outcomes: Outcome[];
}

interface Lesson {
  name: string;
  kind: CodeKind;
  title: Translated;
  text: Translated;
  code: string;
  commands: string[];
  compare: string | null;
  explore?: boolean;
  recording?: Recording;
  recordingNode10?: Recording;
  exploration?: Exploration;
}

interface Boot {
  words: Record<string, Translated & { one?: string }>;
  mode: "live" | "trace" | "site";
  lang: Language | null;
  lessons: Lesson[];
  recording?: Recording;
}

interface ListedDialog {
  id: number;
  kind: "alert" | "confirm" | "prompt";
  message: string;
  default: string;
}

interface ListedTab {
  kind: string;
  reason?: string;
  words?: Translated;
  dialog?: ListedDialog;
  tab: number;
  pid: number;
  url: string;
  title: string;
  state: string;
  memory: number;
  threads: string[];
  hidden: boolean;
  opener?: number;
  frames: { url: string; site: string; pid: number; state: string }[];
}

interface ListedProcess {
  pid: number;
  kind: "browser" | "network" | "renderer" | "node" | "zygote" | "spare";
  site: string | null;
  tabs: number[];
  memory: number;
  /** In seconds, since it started. */
  cpu: number;
  threads: string[];
  sandbox: string[];
}

/** One screen. It is built when it is opened, and `signal` aborts when it is left. */
type View = (signal: AbortSignal, argument: string) => HTMLElement;
