// What the crate `intl` offers to glue: `require("runtime/native").intlNatives()`.
//
// A pattern marks its places with `{0}` and `{1}`. A `count` is a number as it is shown, such as "1.50", or "1.5c6"
// for 1.5 million in compact form; it picks the plural form. Undefined means that ICU4X has no such data.

export interface Part {
  type: string;
  value: string;
}

// ---- Locales ----

/** Undefined for a tag that is not well formed. */
export function canonicalizeLocale(tag: string): string | undefined;
export function withLikelySubtags(tag: string, shouldAdd: boolean): string;
export function isAvailableLocale(locale: string): boolean;
export function hasCollation(locale: string, collation: string): boolean;
export function isRightToLeft(locale: string): boolean;
export function weekInfo(locale: string): { firstDay: number; weekend: number[] };
/** `kind` is "language", "dialect", "region", "script" or "currency". */
export function displayName(locale: string, kind: string, code: string, isShort: boolean): string | undefined;

// ---- Numbers ----

export interface NumberSymbols {
  numberingSystem: string;
  decimal: string;
  group: string;
  minus: [before: string, after: string];
  plus: [before: string, after: string];
  primaryGroup: number;
  secondaryGroup: number;
  minimumGrouping: number;
}

export function digitsOf(numberingSystem: string): string | undefined;
/** `currency` may be "". */
export function numberSymbols(locale: string, currency: string): NumberSymbols;
/** In `signed`, `{1}` is the sign. */
export function percentPatterns(locale: string): { unsigned: string; signed: string; approximately: string };
/** For a number whose first digit stands at `magnitude`. */
export function compactPattern(
  locale: string,
  isLong: boolean,
  magnitude: number,
  count: string,
): { exponent: number; pattern: string } | undefined;
export function currencyDigits(currency: string): number;
/** `{1}` is the symbol. */
export function currencyPatterns(
  locale: string,
  currency: string,
  display: string,
  isAccounting: boolean,
): { symbol: string; positive: string; negative: string | null };
/** `{1}` is the name. */
export function currencyNamePattern(
  locale: string,
  currency: string,
  count: string,
): { name: string; pattern: string };
export function pluralCategories(locale: string, isOrdinal: boolean): string[];
export function pluralCategory(locale: string, isOrdinal: boolean, count: string): string;
export function pluralRangeCategory(locale: string, start: string, end: string): string;
export function unitPattern(locale: string, unit: string, style: string, count: string): string | undefined;
export function relativePattern(
  locale: string,
  unit: string,
  style: string,
  isPast: boolean,
  count: string,
): string;
export function relativeName(locale: string, unit: string, style: string, offset: number): string | undefined;

// ---- Dates ----

/** Such as `["YMD", "long", "full", "minute"]`. intl/src/dates.rs has the words. */
export type Skeleton = [dateFields: string, length: string, yearStyle: string, lastTimeField: string];

export function datePattern(locale: string, calendar: string, skeleton: Skeleton): string;
/** `name` is "l", "m" or "s", and then "dt", "dz", "tz" or "dtz". */
export function joiningPattern(locale: string, name: string): string;
/** One field of a pattern, such as "MMM". */
export function dateField(
  locale: string,
  calendar: string,
  letters: string,
  wallTime: number,
): string | undefined;
export function canonicalTimeZone(name: string): string | undefined;
export function timeZones(): string[];
/** What `TZ` or /etc/localtime says. */
export function localTimeZone(): string | undefined;
/** In seconds. */
export function timeZoneOffset(name: string, time: number): number | undefined;
export function timeZoneName(
  locale: string,
  style: string,
  name: string,
  offset: number,
  time: number,
): string;

// ---- Text ----

export function createCollator(
  locale: string,
  sensitivity: string,
  ignoresPunctuation: boolean,
): (left: string, right: string) => number;
/** `offsets` starts with 0. Only words have `endsWord`. */
export function boundaries(text: string, granularity: string): { offsets: number[]; endsWord: boolean[] };
export function listParts(locale: string, type: string, style: string, items: string[]): Part[];
export function changeCase(locale: string, text: string, toUpper: boolean): string;
