// A plain connection to the database that the PG* variables name.
'use strict';

const pg = require('pg');

const client = new pg.Client();

async function column(text, ...values) {
  const result = await client.query({ text, values, rowMode: 'array' });
  return result.rows.map((row) => row[0]);
}

async function value(text, ...values) {
  return (await column(text, ...values))[0];
}

// Awaits each function in turn while the connection is open.
async function runConnected(...steps) {
  await client.connect();
  for (const step of steps) {
    await step();
  }
  await client.end();
}

module.exports = { client, column, value, runConnected };
