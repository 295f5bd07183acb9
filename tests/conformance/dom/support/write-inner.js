document.write('<i>c</i>');
