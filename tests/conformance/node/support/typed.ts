import { type Stats, existsSync, type Dirent as Entry } from 'node:fs';
export type { Entry };
export interface Shape { area(): number }
declare const ambient: string;
declare module 'x' { const y: number }
namespace Types { export type Id = string }

export abstract class Base<T> extends Map<string, T> implements Shape, Iterable<[string, T]> {
  private static readonly unit: string = 'cm'
  declare tag: string;
  protected width!: number;
  height?: number = 2
  public ['computed'] = 1;
  [key: string]: unknown;
  abstract area(): number;
  public override toString?<U>(this: Base<T>, /* why? */ digits?: number): string { return Base.unit + digits; }
}
class Square extends Base<number> { area(): number { return this.height! ** 2; } }

function pick(value: string): string;
function pick<T>(value: T, ...rest: T[]): T { return value; }
let late!: number
const settings = { depth: 1 } as const satisfies object
;[late] = [pick<number>(3)];
const ended = late as number
(console.log as Function)('not a call of late');
const double = async <
  T,
>(value: number): Promise<
  number
> => value * 2;
for (const each of [1] as number[]) try { throw each; } catch (error: unknown) { console.log(error); }

const label: '宽😀' = '宽😀', place: string = new Error().stack!.split('\n')[1];
console.log(new Square(), new Square().area(), new Square().toString!(1), settings, ended, await double(2));
console.log(typeof existsSync, label, place.replace(/.*\//, ''));
