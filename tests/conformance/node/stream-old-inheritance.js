// The stream constructors also work without new, and as Parent.call(this).
const Stream = require('stream');
const { inherits } = require('util');

function Upper(options) {
  Stream.Transform.call(this, options);
}
inherits(Upper, Stream.Transform);
Upper.prototype._transform = (chunk, encoding, callback) =>
  callback(null, String(chunk).toUpperCase());

const upper = new Upper({ encoding: 'utf8' });
console.log(
  [Stream, Stream.Readable, Stream.Writable, Stream.Duplex].map((Class) => upper instanceof Class),
);
const through = Stream.PassThrough();
console.log(through.constructor === Stream.PassThrough, through.constructor.name);
through.end('quiet').pipe(upper).on('data', console.log);
