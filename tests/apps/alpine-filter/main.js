import Alpine from "alpinejs";
import "../common.css";

Alpine.start();
