import { useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";

export default function Summary({ tasks, onClose }) {
  const panel = useRef(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    panel.current.focus();
    setWidth(panel.current.offsetWidth);
  }, []);

  return createPortal(
    <aside ref={panel} tabIndex={-1} onKeyDown={(event) => event.key === "Escape" && onClose()}>
      {tasks.filter((task) => task.done).length} of {tasks.length} done, in {width}px
    </aside>,
    document.body,
  );
}
