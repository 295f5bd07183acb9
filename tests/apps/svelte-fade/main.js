import { mount } from "svelte";
import Cities from "./cities.svelte";
import "../common.css";

mount(Cities, { target: document.getElementById("app") });
