const a = 1, b = 2;
module.exports = { a, /* , */ 'c-d': b, number: 3, b };
