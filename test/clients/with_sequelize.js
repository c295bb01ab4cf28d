// idgen through Sequelize.
'use strict';

const { DataTypes, Sequelize, literal } = require('sequelize');
const { runConnected, value } = require('./connection');
const { checkFailsWithIdgenInPublic, checkOrm, installInOwnSchema } = require('./orm');
const { check } = require('./report');

const { PGHOST, PGPORT, PGDATABASE, PGUSER, PGPASSWORD } = process.env;
const sequelize = new Sequelize(PGDATABASE, PGUSER, PGPASSWORD, {
  dialect: 'postgres', host: PGHOST, port: PGPORT, logging: false,
});
const queryInterface = sequelize.getQueryInterface();

const keys = {
  orders: { type: DataTypes.BIGINT, primaryKey: true, defaultValue: literal('idgen.snowflake_generate()') },
  posts: { type: DataTypes.BIGINT, primaryKey: true, defaultValue: literal("idgen.snowflake_generate('js53')") },
  events: { type: DataTypes.UUID, primaryKey: true, defaultValue: literal('idgen.flake_generate()') },
};

async function recommended() {
  for (const [table, id] of Object.entries(keys)) {
    sequelize.define(table, { id, item: DataTypes.TEXT });
  }
  await checkOrm({
    migrate: () => sequelize.sync({ alter: true }),
    rebuild: () => queryInterface.dropAllTables().then(() => sequelize.sync()),
    insert: async (table, rows) => (await sequelize.model(table).bulkCreate(rows)).map((row) => row.id),
    find: (table, id) => sequelize.model(table).findByPk(id),
  });

  for (const model of Object.values(sequelize.models)) {
    const { id } = await model.create({ item: 'tea' });
    check(`create returns a key of ${model.name} as a string`, [typeof id, (await model.findByPk(id)).item],
      ['string', 'tea']);
  }
}

async function dropAllSchemas() {
  await sequelize.dropAllSchemas();
  check('dropAllSchemas() drops idgen', await value("SELECT count(*) FROM pg_extension WHERE extname = 'idgen'"), '0');
}

runConnected(
  () => checkFailsWithIdgenInPublic('dropAllTables()', () => queryInterface.dropAllTables()),
  installInOwnSchema, recommended, dropAllSchemas, () => sequelize.close());
