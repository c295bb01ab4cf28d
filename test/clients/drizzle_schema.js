// The tables of with_drizzle.js. drizzle-kit reads them from a file of their own.
'use strict';

const { sql } = require('drizzle-orm');
const { bigint, pgTable, text, uuid } = require('drizzle-orm/pg-core');

const orders = pgTable('orders', {
  id: bigint({ mode: 'bigint' }).primaryKey().default(sql`idgen.snowflake_generate()`),
  item: text(),
});
const posts = pgTable('posts', {
  id: bigint({ mode: 'number' }).primaryKey().default(sql`idgen.snowflake_generate('js53'::idgen.snowflake_layout)`),
  item: text(),
});
const events = pgTable('events', {
  id: uuid().primaryKey().default(sql`idgen.flake_generate()`),
  item: text(),
});

module.exports = { orders, posts, events };
