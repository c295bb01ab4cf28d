// idgen through TypeORM.
'use strict';

const { DataSource, EntitySchema } = require('typeorm');
const { runConnected } = require('./connection');
const { checkFailsWithIdgenInPublic, checkOrm, installInOwnSchema, outcomeOf, tablesChangedBy } = require('./orm');
const { check } = require('./report');

const keys = {
  orders: { type: 'bigint', primary: true, default: () => 'idgen.snowflake_generate()' },
  posts: { type: 'bigint', primary: true, default: () => "idgen.snowflake_generate('js53')" },
  events: { type: 'uuid', primary: true, default: () => 'idgen.flake_generate()' },
};

// Calls an action with a data source that has a table for each of these keys.
async function withTables(ids, action) {
  const entities = Object.entries(ids).map(([name, id]) =>
    new EntitySchema({ name, columns: { id, item: { type: 'text' } } }));
  const source = await new DataSource({ type: 'postgres', entities }).initialize();
  return action(source).finally(() => source.destroy());
}

const synchronize = (ids, dropFirst) => withTables(ids, (source) => source.synchronize(dropFirst));

const recommended = () => withTables(keys, async (source) => {
  await checkOrm({
    migrate: () => source.synchronize(),
    rebuild: () => source.synchronize(true),
    insert: async (table, rows) => (await source.getRepository(table).save(rows)).map((row) => row.id),
    find: (table, id) => source.getRepository(table).findOneBy({ id }),
  });
  check('a generated migration would be empty', (await source.driver.createSchemaBuilder().log()).upQueries, []);
});

async function traps() {
  const posts = { ...keys.posts, default: () => "idgen.snowflake_generate('js53'::idgen.snowflake_layout)" };
  check('a layout with a cast is drift', await tablesChangedBy(() => synchronize({ posts })), ['posts']);

  const events = { ...keys.events, type: 'idgen.flake' };
  check('the type flake is refused',
    /"idgen.flake" .* not supported/.test(await outcomeOf(() => synchronize({ events }))), true);
}

runConnected(
  () => checkFailsWithIdgenInPublic('synchronize(true)', () => synchronize({}, true)),
  installInOwnSchema, recommended, traps);
