// What the JavaScript clients print; clients.pl explains it.
'use strict';

const { inspect } = require('util');

function check(name, actual, expected) {
  const show = (value) => inspect(value, { breakLength: Infinity, compact: true });
  console.log([name, show(actual), show(expected)].join('\t'));
}

module.exports = { check };
