// Reads idgen's tokens without the database, as docs/public-ids.md specifies them.
'use strict';

const { createHmac } = require('crypto');

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

// JavaScript's bitwise operators reduce their operands to 32 bits, so sums wrap around.
const rol = (word, bits) => (word << bits) | (word >>> (32 - bits));
const ror = (word, bits) => rol(word, 32 - bits);

const split = (block) => [Number(block >> 32n), Number(block & 0xffffffffn)];
const join = (x, y) => (BigInt(x >>> 0) << 32n) | BigInt(y >>> 0);

function roundKeys(key) {
  const l = [key.readUInt32BE(8), key.readUInt32BE(4), key.readUInt32BE(0)];
  const k = [key.readUInt32BE(12)];
  for (let i = 0; i <= 25; i++) {
    l[i + 3] = (ror(l[i], 8) + k[i]) ^ i;
    k[i + 1] = rol(k[i], 3) ^ l[i + 3];
  }
  return k;
}

function encrypt(key, block) {
  let [x, y] = split(block);
  for (const k of roundKeys(key)) {
    x = (ror(x, 8) + y) ^ k;
    y = rol(y, 3) ^ x;
  }
  return join(x, y);
}

function decrypt(key, block) {
  let [x, y] = split(block);
  for (const k of roundKeys(key).reverse()) {
    y = ror(y ^ x, 3);
    x = rol((x ^ k) - y, 8);
  }
  return join(x, y);
}

const fromBase62 = (text) => [...text].reduce((number, digit) => number * 62n + BigInt(DIGITS.indexOf(digit)), 0n);

// The ID as a BigInt, or null. Each key is a Buffer.
function decodeToken(token, prefix, ...keys) {
  const parts = /^(?:([a-z_]+)_)?([0-9A-Za-z]{11})([0-9A-Za-z]{5})$/.exec(token.trim());
  if (parts === null || (parts[1] || '') !== prefix) {
    return null;
  }

  const m = fromBase62(parts[2]);
  const tag = fromBase62(parts[3]);
  if (m >= 2n ** 64n) {
    return null;
  }

  for (const key of keys) {
    const digest = createHmac('sha256', key).update(prefix).digest();
    if (encrypt(digest.subarray(16), m) % 62n ** 5n === tag) {
      return BigInt.asIntN(64, decrypt(digest.subarray(0, 16), m));
    }
  }
  return null;
}

module.exports = { decodeToken };
