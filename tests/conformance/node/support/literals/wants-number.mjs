import { number } from './number.cjs';
console.log(number);
