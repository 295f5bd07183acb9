import { number } from './number.cjs';
