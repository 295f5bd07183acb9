const a = 1, rest = { hidden: 1 };
module.exports = { ...rest, a, method() {}, later: a };
