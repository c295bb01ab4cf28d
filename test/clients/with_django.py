"""idgen through Django: a migration, and the model that it makes."""

import os

import django
from django.conf import settings
from django.contrib.postgres.operations import CreateExtension
from django.core.management.color import no_style
from django.db import connection, migrations, models
from django.db.migrations.state import ProjectState

from report import check

settings.configure(USE_TZ=True, DATABASES={
    "default": {"ENGINE": "django.db.backends.postgresql", "NAME": os.environ["PGDATABASE"]}})
django.setup()


class Migration(migrations.Migration):
    operations = [
        CreateExtension("idgen"),
        migrations.CreateModel("Order", [
            ("id", models.BigAutoField(primary_key=True)),
            ("item", models.TextField())]),
        migrations.RunSQL("""
            ALTER TABLE shop_order ALTER id DROP IDENTITY IF EXISTS,
                ALTER id SET DEFAULT snowflake_generate()"""),
    ]


with connection.schema_editor() as editor:
    Order = Migration("initial", "shop").apply(ProjectState(), editor).apps.get_model("shop", "Order")

workers = Order.objects.annotate(worker=models.Func("id", function="snowflake_worker")).values_list("worker", flat=True)

order = Order.objects.create(item="tea")
check("create gets a Snowflake key", workers.get(pk=order.pk), 7)

batch = Order.objects.bulk_create(Order(item=str(number)) for number in range(100))
check("bulk_create gets each row's key",
      [order.pk for order in batch] == [Order.objects.get(item=order.item).pk for order in batch], True)

# As loaddata does after loading fixtures.
with connection.cursor() as cursor:
    for statement in connection.ops.sequence_reset_sql(no_style(), [Order]):
        cursor.execute(statement)
check("keys go on after a reset of sequences", workers.get(pk=Order.objects.create(item="jam").pk), 7)
