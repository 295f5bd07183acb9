// navigator tells of Node and of the machine's cores.
console.log(navigator, navigator.userAgent, navigator.hardwareConcurrency > 0, navigator instanceof Navigator);
