import { LitElement, css, html } from "lit";
import "../common.css";

class CityList extends LitElement {
  static properties = { cities: { state: true } };
  static styles = css`
    :host {
      display: block;
      background: #fce588;
    }
    button {
      margin: 12px;
    }
  `;

  async firstUpdated() {
    this.cities = await (await fetch("/api/cities")).json();
  }

  pick(detail) {
    this.dispatchEvent(new CustomEvent("pick", { detail, bubbles: true, composed: true }));
  }

  render() {
    const button = ({ name, local }) =>
      html`<button id=${name} @click=${() => this.pick(local)}>${name}</button>`;
    return html`${this.cities?.map(button)}<slot name="hint"></slot>`;
  }
}

customElements.define("city-list", CityList);
document.addEventListener("pick", ({ target, detail }) => {
  document.getElementById("picked").textContent = `${detail} from ${target.localName}`;
});
