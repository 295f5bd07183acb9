// Every element interface. Nothing here is built until a page touches it.

/**
 * Those with behaviour of their own: name -> [module, local names].
 * @type {Record<string, string[]>}
 */
const WRITTEN = {
  HTMLElement: ["html/html-element", ""],
  HTMLAnchorElement: ["html/elements/hyperlinks", "a"],
  HTMLAreaElement: ["html/elements/hyperlinks", "area"],
  HTMLBaseElement: ["html/elements/structure", "base"],
  HTMLBodyElement: ["html/elements/structure", "body"],
  HTMLButtonElement: ["html/forms/button", "button"],
  HTMLCanvasElement: ["canvas/element", "canvas"],
  HTMLDataListElement: ["html/forms/option", "datalist"],
  HTMLDetailsElement: ["html/elements/details", "details"],
  HTMLDialogElement: ["html/elements/dialog", "dialog"],
  HTMLFieldSetElement: ["html/forms/fieldset", "fieldset"],
  HTMLFormElement: ["html/forms/form", "form"],
  HTMLFrameElement: ["frames/frame-element", "frame"],
  HTMLFrameSetElement: ["frames/frame-element", "frameset"],
  HTMLIFrameElement: ["frames/iframe-element", "iframe"],
  HTMLImageElement: ["loading/image-element", "img"],
  HTMLInputElement: ["html/forms/input", "input"],
  HTMLLabelElement: ["html/forms/label", "label"],
  HTMLLegendElement: ["html/forms/fieldset", "legend"],
  HTMLLinkElement: ["loading/link-element", "link"],
  HTMLMeterElement: ["html/elements/gauges", "meter"],
  HTMLObjectElement: ["html/forms/object", "object"],
  HTMLOptionElement: ["html/forms/option", "option"],
  HTMLOutputElement: ["html/forms/output", "output"],
  HTMLProgressElement: ["html/elements/gauges", "progress"],
  HTMLScriptElement: ["loading/script-element", "script"],
  HTMLSelectElement: ["html/forms/select", "select"],
  HTMLSlotElement: ["shadow/slot-element", "slot"],
  HTMLStyleElement: ["loading/style-element", "style"],
  HTMLTableCellElement: ["html/elements/tables", "td th"],
  HTMLTableElement: ["html/elements/tables", "table"],
  HTMLTableRowElement: ["html/elements/tables", "tr"],
  HTMLTableSectionElement: ["html/elements/tables", "thead tbody tfoot"],
  HTMLTemplateElement: ["html/elements/structure", "template"],
  HTMLTextAreaElement: ["html/forms/textarea", "textarea"],
  HTMLTitleElement: ["html/elements/structure", "title"],
  MathMLElement: ["html/mathml-element", ""],
  SVGElement: ["html/svg-element", ""],
};

/**
 * Those that only reflect attributes: name -> [local names, attributes as for `reflect`, base].
 * @type {Record<string, string[]>}
 */
const PLAIN = {
  HTMLAudioElement: ["audio", "", "HTMLMediaElement"],
  HTMLBRElement: ["br", "clear"],
  HTMLDataElement: ["data", "value"],
  HTMLDivElement: ["div", "align"],
  HTMLDListElement: ["dl", "compact:boolean"],
  HTMLEmbedElement: ["embed", "src:url type width height name"],
  HTMLFontElement: ["font", "color face size"],
  HTMLHeadElement: ["head"],
  HTMLHeadingElement: ["h1 h2 h3 h4 h5 h6", "align"],
  HTMLHRElement: ["hr", "align color noShade:boolean size width"],
  HTMLHtmlElement: ["html", "version"],
  HTMLLIElement: ["li", "value:long type"],
  HTMLMapElement: ["map", "name"],
  HTMLMediaElement: [
    "",
    "src:url crossOrigin:cors autoplay:boolean loop:boolean controls:boolean defaultMuted=muted:boolean",
  ],
  HTMLMenuElement: ["menu", "compact:boolean"],
  HTMLMetaElement: ["meta", "name httpEquiv=http-equiv content media"],
  HTMLModElement: ["ins del", "cite:url dateTime"],
  HTMLOListElement: ["ol", "reversed:boolean start:long(1) type"],
  HTMLOptGroupElement: ["optgroup", "disabled:boolean label"],
  HTMLParagraphElement: ["p", "align"],
  HTMLParamElement: ["param", "name value type valueType"],
  HTMLPictureElement: ["picture"],
  HTMLPreElement: ["pre listing xmp", "width:long"],
  HTMLQuoteElement: ["blockquote q", "cite:url"],
  HTMLSourceElement: ["source", "src:url type srcset sizes media width:unsigned height:unsigned"],
  HTMLSpanElement: ["span"],
  HTMLTableCaptionElement: ["caption", "align"],
  HTMLTableColElement: ["col colgroup", "span:positive(1) align vAlign width"],
  HTMLTimeElement: ["time", "dateTime"],
  HTMLTrackElement: ["track", "src:url srclang label default:boolean"],
  HTMLUListElement: ["ul", "compact:boolean type"],
  HTMLUnknownElement: [""],
  HTMLVideoElement: [
    "video",
    "width:unsigned height:unsigned poster:url playsInline:boolean",
    "HTMLMediaElement",
  ],
};

/**
 * Name -> [local name, base].
 * @type {Record<string, string[]>}
 */
const SVG = {
  SVGAElement: ["a", "SVGGraphicsElement"],
  SVGCircleElement: ["circle", "SVGGeometryElement"],
  SVGClipPathElement: ["clipPath", "SVGElement"],
  SVGDefsElement: ["defs", "SVGGraphicsElement"],
  SVGDescElement: ["desc", "SVGElement"],
  SVGEllipseElement: ["ellipse", "SVGGeometryElement"],
  SVGFilterElement: ["filter", "SVGElement"],
  SVGForeignObjectElement: ["foreignObject", "SVGGraphicsElement"],
  SVGGElement: ["g", "SVGGraphicsElement"],
  SVGGeometryElement: ["", "SVGGraphicsElement"],
  SVGGradientElement: ["", "SVGElement"],
  SVGGraphicsElement: ["", "SVGElement"],
  SVGImageElement: ["image", "SVGGraphicsElement"],
  SVGLineElement: ["line", "SVGGeometryElement"],
  SVGLinearGradientElement: ["linearGradient", "SVGGradientElement"],
  SVGMarkerElement: ["marker", "SVGElement"],
  SVGMaskElement: ["mask", "SVGElement"],
  SVGMetadataElement: ["metadata", "SVGElement"],
  SVGPathElement: ["path", "SVGGeometryElement"],
  SVGPatternElement: ["pattern", "SVGElement"],
  SVGPolygonElement: ["polygon", "SVGGeometryElement"],
  SVGPolylineElement: ["polyline", "SVGGeometryElement"],
  SVGRadialGradientElement: ["radialGradient", "SVGGradientElement"],
  SVGRectElement: ["rect", "SVGGeometryElement"],
  SVGSVGElement: ["svg", "SVGGraphicsElement"],
  SVGScriptElement: ["script", "SVGElement"],
  SVGStopElement: ["stop", "SVGElement"],
  SVGStyleElement: ["style", "SVGElement"],
  SVGSymbolElement: ["symbol", "SVGGraphicsElement"],
  SVGTSpanElement: ["tspan", "SVGTextPositioningElement"],
  SVGTextContentElement: ["", "SVGGraphicsElement"],
  SVGTextElement: ["text", "SVGTextPositioningElement"],
  SVGTextPathElement: ["textPath", "SVGTextContentElement"],
  SVGTextPositioningElement: ["", "SVGTextContentElement"],
  SVGTitleElement: ["title", "SVGElement"],
  SVGUseElement: ["use", "SVGGraphicsElement"],
};

/** The elements whose interface is HTMLElement itself. */
const GENERIC =
  "abbr acronym address article aside b basefont bdi bdo big center cite code dd dfn dt em figcaption " +
  "figure footer header hgroup i kbd main mark nav nobr noembed noframes noscript plaintext rb rp rt " +
  "rtc ruby s samp search section small strike strong sub summary sup tt u var wbr";

module.exports = { GENERIC, PLAIN, SVG, WRITTEN };
