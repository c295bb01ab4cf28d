// idgen through Knex.
'use strict';

const knex = require('knex')({ client: 'pg', connection: {} });
const { runConnected } = require('./connection');
const { checkOrm, installInOwnSchema } = require('./orm');

const keys = {
  orders: (table) => table.bigInteger('id').primary().defaultTo(knex.raw('idgen.snowflake_generate()')),
  posts: (table) => table.bigInteger('id').primary().defaultTo(knex.raw("idgen.snowflake_generate('js53')")),
  events: (table) => table.uuid('id').primary().defaultTo(knex.raw('idgen.flake_generate()')),
};

// One migration for each table, in place of a folder of files.
const migrationSource = {
  getMigrations: async () => Object.keys(keys),
  getMigrationName: (name) => name,
  getMigration: (name) => ({
    up: (db) => db.schema.createTable(name, (table) => {
      keys[name](table);
      table.text('item');
    }),
    down: (db) => db.schema.dropTable(name),
  }),
};

const migrate = () => knex.migrate.latest({ migrationSource });

const recommended = () => checkOrm({
  migrate,
  rebuild: () => knex.migrate.rollback({ migrationSource }, true).then(migrate),
  insert: async (table, rows) => (await knex(table).insert(rows).returning('id')).map((row) => row.id),
  find: (table, id) => knex(table).where({ id }).first(),
});

runConnected(installInOwnSchema, recommended, () => knex.destroy());
