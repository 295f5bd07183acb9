// https://chromedevtools.github.io/devtools-protocol/tot/Runtime/#type-ExceptionDetails

const { map } = require("runtime/intrinsics");
const { toRemoteObject } = require("runtime/devtools/remote-object");
const { framesOf } = require("runtime/errors/stack");

/** @import { Context } from "runtime/devtools/contexts" */
/** @import { Frame } from "runtime/errors/stack" */

let lastException = 0;

/** @param {Frame[]} frames The protocol counts lines and columns from 0. */
const toStackTrace = (frames) => ({
  callFrames: map(frames, ({ name, url, line, column }) => ({
    functionName: name,
    // Scripts have no ids, because there is no Debugger domain.
    scriptId: "0",
    url: url[0] === "<" ? "" : url,
    lineNumber: line - 1,
    columnNumber: column - 1,
  })),
});

/** @type {(text: string, error: unknown, context: Context, objectGroup?: string, frames?: Frame[]) => any} */
function toExceptionDetails(text, error, context, objectGroup, frames = framesOf(error)) {
  const stackTrace = frames.length > 0 ? toStackTrace(frames) : undefined;
  const { url, lineNumber = 0, columnNumber = 0 } = stackTrace?.callFrames[0] ?? {};
  return {
    exceptionId: ++lastException,
    text,
    lineNumber,
    columnNumber,
    url: url || undefined,
    stackTrace,
    exception: toRemoteObject(error, context, { objectGroup, generatePreview: true }),
    executionContextId: context.id,
  };
}

module.exports = { toExceptionDetails, toStackTrace };
