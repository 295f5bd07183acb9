// Intl is a global of Node too, and its parts keep the narrow space that `format` replaces.
const clock = new Intl.DateTimeFormat('en-US', { timeZone: 'Asia/Tokyo', timeStyle: 'short' });
console.log(escape(clock.format(0)));
console.log((1234.5).toLocaleString('zh-CN', { style: 'currency', currency: 'CNY' }));
console.log(escape(clock.formatRange(0, 3_600_000)));
console.log(['张', '李', '阿'].sort(new Intl.Collator('zh').compare).join(' '));
