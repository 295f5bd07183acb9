// What must hold on the screen at every step of any run. TypeScript's parser says which function a place is in.

import assert from "node:assert/strict";
import ts from "typescript";

/** Records a program, draws each step as the Steps view does, and gives what was on show. */
export function screensOf(page, program, everything = false) {
  return page.evaluate(readScreens, program, everything);
}

async function readScreens(program, everything) {
  const { CodePane } = await import("inspector/code/code-pane.js");
  const { Listing } = await import("inspector/code/listing.js");
  const { record } = await import("inspector/server.js");
  const { Run } = await import("inspector/session.js");
  const { JointStory } = await import("inspector/steps/joint-story.js");
  const { steppableProcesses } = await import("inspector/steps/moments.js");
  const { Stage } = await import("inspector/steps/stage.js");

  const run = new Run(await record(program, new AbortController().signal), program);
  const joint = new JointStory(run, steppableProcesses(run.trace).slice(0, 1), everything);
  const [story] = joint.stories;
  const code = new CodePane(new Listing(program.code));
  const stage = new Stage(run, joint, code);
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const screens = story.moments.map((moment, index) => {
    stage.show(index, false);
    const { panels, narration } = stage;
    const mark = all(code.element, "[data-mark]").find((line) => !line.closest("[hidden]"));
    const tops = all(panels, ".frames .call").filter(
      (call) => !call.previousElementSibling?.matches(".call"),
    );
    return {
      words: narration.querySelector("p").textContent,
      prose: [...narration.querySelector("p").childNodes].map((node) => node.nodeValue).join(""),
      time: moment.time,
      marked: mark && [...mark.parentElement.children].indexOf(mark) + 1,
      markedText: mark?.textContent,
      isError: mark?.dataset.mark === "error",
      tops: tops.map((call) => ({
        name: call.querySelector("span").textContent,
        line: Number(/\d+/.exec(call.querySelector("small").textContent)),
      })),
      frames: [...moment.stacks.values()].flatMap((stack) => stack.frames.slice(0, 1)),
      running: all(panels, ".frames .chip").map((chip) => chip.dataset.job),
      heads: all(panels, ".queue .chip:first-child").map((chip) => chip.dataset.job),
      waiting: all(panels, ".queue .chip code").map((quote) => quote.textContent),
      quotes:
        moment.type === "step" && moment.effects.length === 0
          ? all(narration, "code").map((quote) => quote.textContent)
          : [],
      printed: all(panels, ".output .fresh").map((line) => line.textContent),
    };
  });
  const firstTasks = story.jobs.filter((job) => job.source === "parser" || job.source === "main");
  return {
    screens,
    sources: Object.fromEntries(run.trace.sources),
    firstTasks: firstTasks.map((job) => `${job.id}`),
  };
}

/** A source's syntax tree. All but the scripts of a page is blanked, which keeps lines and columns. */
function parse(url, text) {
  const blank = (markup) => `;${markup.slice(1).replace(/[^\n]/g, " ")}`;
  const code = url.endsWith(".html") ? text.replace(/(^|<\/script>).*?(<script[^>]*>|$)/gs, blank) : text;
  return ts.createSourceFile("program.js", code, ts.ScriptTarget.Latest, true);
}

/** What the call stack should call the innermost function around a place. */
function functionAt(text, tree, line, column) {
  const position = tree.getPositionOfLineAndCharacter(line - 1, 0) + column - 1;
  const isInMarkup = tree.text[position] !== text[position];
  if (isInMarkup)
    return text
      .slice(0, position)
      .match(/\bon\w+(?==)/g)
      .at(-1);
  let found;
  (function visit(node) {
    const { body } = node;
    // The engine can place a call of a function on that function's closing brace.
    const end = ts.isFunctionLike(node) && (ts.isBlock(body) ? body.end - 1 : body.end);
    if (end && body.getStart() <= position && position < end) found = node;
    ts.forEachChild(node, visit);
  })(tree);
  return found ? ((found.name ?? found.parent.name)?.text ?? "(anonymous)") : "(top level)";
}

export function assertTrue({ screens, sources, firstTasks }, label) {
  const trees = new Map(Object.entries(sources).map(([url, text]) => [url, parse(url, text)]));
  const texts = Object.values(sources);
  const started = new Set(firstTasks);
  const seenWaiting = new Set();

  screens.forEach((screen, index) => {
    const before = screens[index - 1];
    const check = (holds, what) => {
      if (holds) return;
      const story = screens.slice(Math.max(0, index - 5), index + 1).map(({ words }) => words);
      assert.fail(`${label}, step ${index + 1}: ${what}\n${story.join("\n")}\n${JSON.stringify(screen)}`);
    };
    check(screen.prose && !screen.prose.includes("undefined"), "it has words");
    check(!before || before.time <= screen.time, "time runs forwards");

    if (screen.marked && !screen.isError) {
      check(
        screen.tops.some(({ line }) => line === screen.marked),
        "the top frame holds the marked line",
      );
    }
    for (const { site } of screen.frames) {
      const [, url, line, column] = /^(.*):(\d+):(\d+)$/.exec(site);
      const name = functionAt(sources[url], trees.get(url), Number(line), Number(column));
      const isShown = (top) =>
        top.line === Number(line) &&
        (top.name === name || (name === "(top level)" && top.name === "(anonymous)"));
      check(screen.tops.some(isShown), `the top frame is ${name}`);
    }
    if (/call stack is empty/.test(screen.words)) check(screen.tops.length === 0, "the stack is empty");

    for (const job of screen.running.filter((id) => !started.has(id))) {
      check(before.heads.includes(job), "what is taken was the head of a queue");
      started.add(job);
    }
    for (const name of screen.printed.filter((text) => /^c\d+$/.test(text))) {
      check(seenWaiting.has(`log("${name}")`), `${name} was seen in a queue`);
    }
    screen.waiting.forEach((quote) => seenWaiting.add(quote));

    for (const quote of [...screen.quotes, ...screen.waiting]) {
      const code = quote.replace(/ ?…$/, "");
      check(texts.some((text) => text.includes(code)) && !code.includes("</"), `${quote} is in the source`);
    }
    for (const quote of screen.quotes) {
      const start = screen.markedText.indexOf(quote.replace(/ ?…$/, ""));
      check(
        start >= 0 && !/[\w<]/.test(screen.markedText[start - 1] ?? ""),
        `${quote} is on the marked line`,
      );
    }
  });
}
