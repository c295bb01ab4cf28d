"""idgen through SQLAlchemy: declared tables, and reflected ones."""

from sqlalchemy import BigInteger, Column, MetaData, Table, create_engine, func, inspect, select, text
from sqlalchemy.dialects.postgresql.base import ischema_names
from sqlalchemy.orm import Session, declarative_base
from sqlalchemy.types import UserDefinedType

from report import check


class Flake(UserDefinedType):
    cache_ok = True

    def get_col_spec(self):
        return "flake"


ischema_names["flake"] = Flake
Base = declarative_base()


class Order(Base):
    __tablename__ = "orders"
    id = Column(BigInteger, primary_key=True, server_default=text("snowflake_generate()"))


class Event(Base):
    __tablename__ = "events"
    id = Column(Flake, primary_key=True, server_default=text("flake_generate()"))


engine = create_engine("postgresql+psycopg2://", future=True)


def execute(statement):
    with engine.begin() as connection:
        connection.execute(statement)


def default_of_copy(name):
    """Reflects a table of the schema "shop", and creates a copy in "public"."""
    Table(name, MetaData(), schema="shop", autoload_with=engine).to_metadata(MetaData(), "public").create(engine)
    return inspect(engine).get_columns(name)[0]["default"]


execute(text("CREATE EXTENSION idgen"))
Base.metadata.create_all(engine)

with Session(engine) as session:
    orders = [Order() for _ in range(3)]
    event = Event()
    session.add_all([*orders, event])
    session.commit()
    check("models get Snowflake keys", [session.scalar(func.snowflake_worker(order.id)) for order in orders], [7] * 3)
    check("a model gets a flake that finds it", session.scalar(select(Event).where(Event.id == event.id)), event)

check("a flake column is reflected", type(Table("events", MetaData(), autoload_with=engine).c.id.type), Flake)

execute(text("""
    CREATE SCHEMA shop;
    CREATE TABLE shop.generated (id bigint PRIMARY KEY DEFAULT snowflake_generate('js53'));
    CREATE TABLE shop.next (id bigint PRIMARY KEY DEFAULT snowflake_nextval('js53'))"""))
check("a reflected snowflake_generate() is kept",
      default_of_copy("generated"), "snowflake_generate('js53'::snowflake_layout)")
check("a reflected snowflake_nextval() turns into a sequence",
      default_of_copy("next"), "nextval('next_id_seq'::regclass)")
