import type { Stats } from 'node:fs';
const size = (stats?: Stats): number => stats?.size ?? 0;
module.exports = { size: size() };
