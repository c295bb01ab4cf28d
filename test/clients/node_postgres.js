// idgen through node-postgres. clients.pl explains the output.
'use strict';

const { client, column, value, runConnected } = require('./connection');
const { check } = require('./report');
const { decodeToken } = require('./token');

const SNOWFLAKE = '1888944671579078978'; // A published ID of Twitter's.
const FLAKE = '8mwEUwfHiUoYBkARvO';
const FLAKE_HEX = '00000147e543be57109add4346dd0002';

const throughJson = (data) => JSON.parse(JSON.stringify(data));

async function keysOf64Bits() {
  await client.query('CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate())');
  const id = await value('INSERT INTO orders DEFAULT VALUES RETURNING id');
  check('a 64-bit key arrives as a string', typeof id, 'string');
  check('which finds its row after JSON', await column('SELECT id FROM orders WHERE id = $1', throughJson(id)), [id]);
  check('a BigInt is a parameter', await value('SELECT snowflake_worker($1)', BigInt(id)), 7);
  check('a Date is a bound', await column(
    "SELECT id FROM orders WHERE snowflake_in_range(id, $1, $2, 'default')", new Date(0), new Date(4e12)), [id]);
  check('a layout is a parameter', await value('SELECT snowflake_time($1, $2)', SNOWFLAKE, 'twitter'),
    new Date(1739194479256));
  check('a layout is a result', await value('SELECT $1::snowflake_layout', ' Twitter '), 'twitter');

  const json = await value("SELECT json_build_object('id', $1::bigint, 'text', $1::text)", SNOWFLAKE);
  check('JSON made by the server rounds a 64-bit key', String(BigInt(json.id)) === SNOWFLAKE, false);
  check('unless it is cast to text', json.text, SNOWFLAKE);

  const binary = await client.query({ text: 'SELECT $1::bigint AS id', values: [SNOWFLAKE], binary: true });
  check("the driver's binary mode garbles a bigint", binary.rows[0].id === SNOWFLAKE, false);
}

async function keysOf53Bits() {
  await client.query("CREATE TABLE posts (id bigint PRIMARY KEY DEFAULT snowflake_generate('js53'))");
  await client.query('INSERT INTO posts SELECT FROM generate_series(1, 1000)');
  await client.query("INSERT INTO posts VALUES (snowflake_max('infinity', 'js53'))");
  const ids = await column('SELECT id FROM posts ORDER BY id');
  const numbers = throughJson(ids.map(Number));
  check('js53 keys survive JSON as numbers', numbers.filter((number, i) => String(number) === ids[i]).length, 1001);
  check('the last one is the last safe integer', numbers[1000], Number.MAX_SAFE_INTEGER);
  check('and they find their rows', await value('SELECT count(*)::int FROM posts WHERE id = ANY($1)', numbers), 1001);
  check('also from JSON made by the server',
    (await value('SELECT json_agg(id ORDER BY id) FROM posts')).join() === ids.join(), true);
}

async function keysOf128Bits() {
  await client.query('CREATE TABLE events (id flake PRIMARY KEY DEFAULT flake_generate())');
  const id = await value('INSERT INTO events DEFAULT VALUES RETURNING id');
  check('a flake is a string that finds its row', await column('SELECT id FROM events WHERE id = $1', id), [id]);
  check('a flake is a string in JSON too', await value('SELECT to_json($1::flake)', FLAKE), FLAKE);
  check('a Buffer is a binary flake', await value('SELECT $1::flake', Buffer.from(FLAKE_HEX, 'hex')), FLAKE);
  check('a BigInt is a decimal flake', await value('SELECT $1::flake', BigInt(`0x${FLAKE_HEX}`)), FLAKE);
  check('a string is the name of a UUID (RFC 9562, A.4)',
    await value('SELECT uuid_v5(uuid_namespace($1), $2)', 'dns', 'www.example.com'),
    '2ed6657d-e927-568b-95e1-2665a8aea6a2');
}

async function tokens() {
  const newKey = Buffer.alloc(64, 'new');
  const oldKey = Buffer.from('31bca02094eb78126a517b206a88c73c', 'hex');
  const ids = ['0', '1', '-1', SNOWFLAKE, '9223372036854775807', '-9223372036854775808'];
  const tokensOf = (prefix, key) =>
    column('SELECT snowflake_to_token(id, $2, $3) FROM unnest($1::bigint[]) AS id', ids, prefix, key);

  check("the manual's example decodes", decodeToken('order_9Itn98GEdjaGwASg', 'order', oldKey), 0n);
  for (const [prefix, key] of [['order', oldKey], ['line_item', newKey], ['', oldKey]]) {
    check(`JavaScript decodes tokens with the prefix "${prefix}"`,
      (await tokensOf(prefix, key)).map((token) => String(decodeToken(token, prefix, newKey, oldKey))), ids);
  }

  const [token] = await tokensOf('order', oldKey);
  const variants = [...token].map((_, i) => `${token.slice(0, i)}z${token.slice(i + 1)}`)
    .concat(` ${token}\n`, `${token}0`, 'favicon.ico', ...await tokensOf('order', newKey));
  check('JavaScript and the server refuse the same tokens',
    variants.map((variant) => String(decodeToken(variant, 'order', oldKey))),
    (await column("SELECT snowflake_from_token(token, 'order', $2) FROM unnest($1::text[]) AS token", variants, oldKey))
      .map(String));
  check('an array of Buffers is a list of keys',
    await value("SELECT snowflake_from_token($1, 'order', VARIADIC $2)", token, [newKey, oldKey]), '0');
}

async function errors() {
  const error = await value('SELECT snowflake_generate($1, $2)', 'js53', 32).catch((thrown) => thrown);
  check('an error has a SQLSTATE, a detail and a hint',
    [error.code, typeof error.detail, typeof error.hint], ['22003', 'string', 'string']);
}

runConnected(() => client.query('CREATE EXTENSION idgen'), keysOf64Bits, keysOf53Bits, keysOf128Bits, tokens, errors);
