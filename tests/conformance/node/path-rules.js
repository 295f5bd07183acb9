// path joins, splits and relates POSIX paths, whatever dots and slashes they hold.
const path = require('path');

const paths = ['', '.', '..', '/', '//', './', 'a', 'a/', '/a', '/a/b.c.d/', '../a/./..//../b', '/../..', '.rc', 'a/.rc.x', 'a.', 'a//b', '文 件/甲.txt'];
for (const each of paths) {
  const parts = [path.normalize(each), path.dirname(each), path.basename(each), path.extname(each), path.resolve('/r/s', each)];
  console.log(JSON.stringify([each, ...parts, path.parse(each), path.format(path.parse(each))]));
}
console.log(path.join(), path.join('', ''), path.join('a', '', '../../b/'), path.join('/', '/a'));
console.log(path.relative('/a/b/c', '/a/d'), path.relative('/a', '/a/b'), path.relative('/a', '/a') === '');
console.log(path.basename('/a/b.js', '.js'), path.basename('/a/.js', '.js'), path.format({ name: 'a', ext: 'txt' }));
console.log(path.resolve() === process.cwd(), path.posix === path, require('node:path/posix') === path);
try {
  path.join('a', 1);
} catch (error) {
  console.log(error.code, error.message);
}
