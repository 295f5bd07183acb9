import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Board } from "./board.jsx";
import "../common.css";
import "./board.css";

createRoot(document.getElementById("app")).render(
  <StrictMode>
    <Board />
  </StrictMode>,
);
