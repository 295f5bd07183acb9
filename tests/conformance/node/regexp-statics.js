// RegExp.$1 and its kin describe the last match.
/(\d+)-(\d+)/.test('from 12-34');
const found = [RegExp.$1, RegExp.$2, RegExp.leftContext];
console.log(found);
