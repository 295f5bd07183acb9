const nameOf = (target) => target?.id || target?.localName || target?.nodeName || String(target);

/** Logs each event of these types with the named properties, and with `describe(event)` if given. */
window.watch = (types, properties = "", describe) => {
  for (const type of types.split(" ")) {
    const log = (event) => {
      const parts = [type, nameOf(event.target)];
      for (const name of properties.split(" ")) {
        let value = event[name];
        if (value === undefined) continue;
        if (name === "constructor") value = value.name;
        parts.push(`${name}=${value instanceof EventTarget ? nameOf(value) : JSON.stringify(value)}`);
      }
      if (describe) parts.push(describe(event));
      console.log(parts.join(" "));
    };
    document.addEventListener(type, log, true);
  }
};

/** A text control's value with its selection in brackets. */
window.caret = ({ target: { value, selectionStart: start, selectionEnd: end } }) =>
  JSON.stringify(
    start == null ? value : `${value.slice(0, start)}[${value.slice(start, end)}]${value.slice(end)}`,
  );
