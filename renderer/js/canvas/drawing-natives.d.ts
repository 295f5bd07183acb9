// What `drawingNatives()` of `renderer/native` gives.

import type { Node } from "renderer/native";

// ---- Paths ----

/** Each segment's kind and then its points. The kinds are 0 move, 1 line, 2 quadratic, 3 cubic and 4 close. */
export type Segments = number[];
/** `a` to `f`. */
export type Matrix = number[];
export interface LineStyle {
  width: number;
  cap: string;
  join: string;
  miterLimit: number;
  dashes: number[];
  dashOffset: number;
}
/** SVG's path data. Empty if it has an error. */
export function parsePath(data: string): Segments;
export function pathBounds(path: Segments): [x: number, y: number, width: number, height: number];
export function pathLength(path: Segments): number;
export function pointAtLength(path: Segments, length: number): [x: number, y: number] | undefined;
export function isInFill(path: Segments, x: number, y: number, isEvenOdd: boolean): boolean;
export function isInStroke(path: Segments, x: number, y: number, line: LineStyle): boolean;

// ---- Surfaces ----

/** A bitmap. It is freed with this value. */
export type Surface = { readonly surface: unique symbol };
/** Undefined if that is too large. */
export function createSurface(width: number, height: number): Surface | undefined;
export function decodeImage(file: Uint8Array): [Surface, width: number, height: number] | undefined;
/** A PNG unless the type is that of JPEG or WebP. `quality` is in percent. */
export function encodeImage(
  surface: Surface,
  type: string,
  quality: number,
): Uint8Array<ArrayBuffer> | undefined;
export function showSurface(canvas: Node, surface: Surface): void;
export function clearSurface(surface: Surface): void;
export type Area = [left: number, top: number, width: number, height: number];
export function readPixels(surface: Surface, area: Area): Uint8Array<ArrayBuffer>;
export function writePixels(surface: Surface, area: Area, bytes: Uint8Array): void;

// ---- Drawing ----

/** Three bytes, and an alpha up to 1. */
export type Rgba = [red: number, green: number, blue: number, alpha: number];
export function parseColor(text: string): Rgba | undefined;
export function isCompositeOperation(name: string): boolean;
export interface Font {
  families: string;
  size: number;
  weight: number;
  isItalic: boolean;
  letterSpacing: number;
  wordSpacing: number;
}
/** From the start of the alphabetic baseline. The four sides are those of the ink. */
export function measureText(
  text: string,
  font: Font,
): Record<"width" | "ascent" | "descent" | "left" | "top" | "right" | "bottom", number>;
/** A gradient is a centre, two points, or two circles. */
export type Paint =
  | { color: Rgba }
  | { gradient: number[]; stops: [offset: number, color: Rgba][] }
  | { surface: Surface; repeats: boolean; isSmooth: boolean };
export type Clip = [path: Segments, isEvenOdd: boolean];
export interface Drawing {
  /** Either a path, or a text and its font. */
  path?: Segments;
  text?: string;
  font?: Font;
  transform: Matrix;
  /** Without one, it is filled. */
  line?: LineStyle;
  isEvenOdd: boolean;
  paint: Paint;
  /** From the paint's coordinates to the path's. */
  paintTransform: Matrix;
  alpha: number;
  operation: string;
  /** In the surface's coordinates, as the shadow is. */
  clips: Clip[];
  shadow?: [color: Rgba, blur: number, x: number, y: number];
}
export function draw(surface: Surface, drawing: Drawing): void;
