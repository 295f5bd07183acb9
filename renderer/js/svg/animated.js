// SVG's attributes as objects: `circle.r.baseVal.value`. Nothing animates them, so `animVal` is `baseVal`.
// https://svgwg.org/svg2-draft/types.html#DOMInterfacesForReflectingSVGAttributes

const { Brand } = require("runtime/brand");
const { defineProperty } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor } = require("runtime/webidl");

/**
 * Defines an interface whose objects hold a value.
 * @type {(name: string) => { Interface: any, wrap: (value: unknown) => object }}
 */
function defineAnimated(name) {
  /** @type {Brand<{ value: unknown }>} */
  const brand = new Brand(name);
  class Interface {
    constructor() {
      throw illegalConstructor();
    }

    get baseVal() {
      return brand.of(this).value;
    }

    get animVal() {
      return brand.of(this).value;
    }
  }
  defineProperty(Interface, "name", { value: name });
  return {
    Interface: defineInterface(Interface),
    wrap: (value) => brand.wrap(Interface.prototype, { value }),
  };
}

module.exports = { defineAnimated };
