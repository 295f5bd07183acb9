import "htmx.org";
import "../common.css";
