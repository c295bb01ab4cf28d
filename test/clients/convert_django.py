"""A Django application with its built-in tables is converted, and then used."""

import os

import django
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, migrations, models
from django.db.migrations.loader import MigrationLoader

from report import check

settings.configure(
    USE_TZ=True,
    INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth"],
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": os.environ["PGDATABASE"]}})
django.setup()
call_command("migrate", verbosity=0)


class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel("Order", [
            ("id", models.AutoField(primary_key=True)),
            ("buyer", models.ForeignKey("auth.User", models.CASCADE))]),
        migrations.CreateModel("Line", [
            ("id", models.AutoField(primary_key=True)),
            ("order", models.ForeignKey("shop.Order", models.CASCADE))]),
    ]


class WideKeys(migrations.Migration):
    operations = [
        migrations.AlterField(name, "id", models.BigAutoField(primary_key=True)) for name in ("Order", "Line")]


def migrate(migration, state):
    with connection.schema_editor() as editor:
        return migration("step", "shop").apply(state, editor)


def order_for(apps, name):
    user = apps.get_model("auth", "User").objects.create(username=name)
    order = apps.get_model("shop", "Order").objects.create(buyer=user)
    apps.get_model("shop", "Line").objects.create(order=order)
    return user.pk, order.pk


def buyer_of(apps, order):
    return apps.get_model("shop", "Line").objects.get(order__pk=order).order.buyer.username


state = migrate(Migration, MigrationLoader(connection).project_state())
old_user, old_order = order_for(state.apps, "ann")

# This comes first, since it may give a key a new sequence.
apps = migrate(WideKeys, state).apps

# Django takes the keys of its own tables for 32 bits, so those keep their sequences.
with connection.cursor() as cursor:
    cursor.execute("CREATE EXTENSION idgen")
    cursor.execute("""
        SELECT statement FROM snowflake_convert_schema('public', except_tables => ARRAY(
            SELECT tablename::text::regclass FROM pg_tables WHERE tablename ~ '^(auth|django)_')) ORDER BY step""")
    for (statement,) in cursor.fetchall():
        cursor.execute(statement)
connection.close()

user, order = order_for(apps, "bob")
check("a built-in key goes on with its sequence", user, old_user + 1)
check("the application's keys are Snowflake IDs", order > 2 ** 52, True)
check("a new order is found, with its line and buyer", buyer_of(apps, order), "bob")
check("and so is an old one", buyer_of(apps, old_order), "ann")

# As loaddata does after loading fixtures.
with connection.cursor() as cursor:
    for statement in connection.ops.sequence_reset_sql(no_style(), [apps.get_model("shop", "Order")]):
        cursor.execute(statement)
check("a reset of sequences does no harm", order_for(apps, "cat")[1] > order, True)
