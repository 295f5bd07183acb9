const a = 1;
module.exports = { first: function () {}, a };
