// Logs the source of each function with what it returns, or the name of what it throws.
function show(...functions) {
  for (const run of functions) console.log(`${sourceOf(run)} -> ${outcome(run, (error) => error.name)}`);
}

// The same, with the message of what it throws.
function showMessage(...functions) {
  for (const run of functions) console.log(`${sourceOf(run)} -> ${outcome(run, String)}`);
}

function sourceOf(run) {
  return String(run).slice('() => '.length).replace(/\s+/g, ' ');
}

function outcome(run, describeError) {
  try {
    return JSON.stringify(run(), (key, value) => (value instanceof Node ? nameOf(value) : value));
  } catch (error) {
    return describeError(error);
  }
}

function nameOf(node) {
  return node.nodeName + (node.id ? `#${node.id}` : '') + (node.data === undefined ? '' : `(${node.data})`);
}

function build(html) {
  const root = document.createElement('div');
  root.innerHTML = html;
  return root;
}
