document.write('<i>b1</i>');
document.write('<script src="support/write-inner.js"><\/script><i>b2</i>');
document.write('<i>b3</i>');
