// An application's own generator beside the server's, as docs/several-servers.md sets it up.
'use strict';

const { client, column, value, runConnected } = require('./connection');
const { check } = require('./report');
const { Snowflake } = require('@sapphire/snowflake');

function generatorFor(worker) {
  const snowflake = new Snowflake(new Date('2024-09-30T16:00:00Z'));
  snowflake.workerId = worker >> 5;
  snowflake.processId = worker & 31;
  return snowflake;
}

const WORKERS = [1, 7, 32, 128];

async function setUp() {
  await client.query(`CREATE EXTENSION idgen;
    CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate(), by_server boolean DEFAULT false)`);
  check("the server's worker is drawn", await value('SELECT source FROM idgen_worker()'), 'derived');
}

async function decode() {
  for (const worker of WORKERS) {
    const timestamp = Date.now();
    const id = generatorFor(worker).generate({ timestamp });
    check(`the server reads worker ${worker}`, await value('SELECT snowflake_worker($1)', id), worker);
    check('and the time', (await value('SELECT snowflake_time($1)', id)).getTime(), timestamp);
  }
}

// Each process takes a whole tick that the server has used, so a shared worker would be a duplicate key.
async function shareTicks() {
  const [id] = await column('INSERT INTO orders (by_server) SELECT true FROM generate_series(1, 100) RETURNING id');

  for (const worker of WORKERS) {
    const generator = generatorFor(worker);
    const { timestamp } = generator.deconstruct(id);
    const ids = Array.from({ length: 4096 }, () => generator.generate({ timestamp }));
    await client.query('INSERT INTO orders (id) SELECT unnest($1::bigint[])', [ids]);
  }
  check("no ID meets the server's", await value('SELECT count(*)::int FROM orders'), 100 + 4096 * WORKERS.length);
  check("although they share the server's tick", await value(
    'SELECT bool_and(snowflake_time(id) = snowflake_time($1)) FROM orders WHERE NOT by_server', id), true);
}

runConnected(setUp, decode, shareTicks);
