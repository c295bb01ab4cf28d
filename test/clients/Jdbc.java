import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** idgen through JDBC, in the text and binary formats. clients.pl explains the output. */
final class Jdbc {
  /** A published ID of Twitter's. */
  private static final long SNOWFLAKE = 1888944671579078978L;

  private static final String FLAKE = "8mwEUwfHiUoYBkARvO";
  private static final UUID FLAKE_UUID = UUID.fromString("00000147-e543-be57-109a-dd4346dd0002");

  private final String format;
  private final Connection connection;

  private Jdbc(String format, String options) throws SQLException {
    String url = String.format("jdbc:postgresql://%s:%s/%s?%s",
        System.getenv("PGHOST"), System.getenv("PGPORT"), System.getenv("PGDATABASE"), options);
    this.format = format;
    connection = DriverManager.getConnection(url, System.getenv("PGUSER"), System.getenv("PGPASSWORD"));
  }

  public static void main(String[] arguments) throws SQLException {
    new Jdbc("text", "binaryTransfer=false").run();
    new Jdbc("binary", "prepareThreshold=-1").run();
  }

  private void run() throws SQLException {
    try (connection; Statement statement = connection.createStatement()) {
      statement.execute("CREATE EXTENSION IF NOT EXISTS idgen");
      statement.execute("CREATE TEMP TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate(), item int)");
      statement.execute("CREATE TEMP TABLE events (id flake PRIMARY KEY)");
      snowflakes();
      flakes();
      uuidBits();
      uuidFields();
    }
  }

  private void check(String name, Object actual, Object expected) {
    System.out.println(format + ": " + name + "\t" + actual + "\t" + expected);
  }

  private List<Object> row(String query, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      ResultSet result = statement.executeQuery();
      List<Object> row = new ArrayList<>();
      result.next();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(result.getObject(i));
      }
      return row;
    }
  }

  private Object value(String query, Object... parameters) throws SQLException {
    return row(query, parameters).get(0);
  }

  private String sqlState(String query, Object... parameters) {
    try {
      return "no error: " + row(query, parameters);
    } catch (SQLException error) {
      return error.getSQLState();
    }
  }

  private void snowflakes() throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO orders (item) VALUES (?)", new String[] {"id"})) {
      for (int item = 0; item < 3; item++) {
        insert.setInt(1, item);
        insert.addBatch();
      }
      insert.executeBatch();
      List<Object> items = new ArrayList<>();
      for (ResultSet keys = insert.getGeneratedKeys(); keys.next(); ) {
        items.add(value("SELECT item FROM orders WHERE id = ?", keys.getLong(1)));
      }
      check("a batch's generated keys find their rows", items, List.of(0, 1, 2));
    }

    OffsetDateTime time = OffsetDateTime.parse("2025-02-10T14:34:39.256+01:00");
    check("a Snowflake ID is built",
        value("SELECT snowflake_make(?, ?, ?, ?, ?::snowflake_layout)", time, 8, 322, 11, "twitter"), SNOWFLAKE);
    check("a layout is a result", value("SELECT ?::snowflake_layout", "Twitter"), "twitter");
    check("a String is no layout without a cast", sqlState("SELECT snowflake_generate(?)", "twitter"), "42883");
  }

  private void flakes() throws SQLException {
    check("a UUID is stored as a flake", value("INSERT INTO events VALUES (?::flake) RETURNING id", FLAKE_UUID), FLAKE);
    check("a String finds it", value("SELECT id::uuid FROM events WHERE id = ?::flake", FLAKE), FLAKE_UUID);
    check("but not without a cast", sqlState("SELECT id FROM events WHERE id = ?", FLAKE), "42883");
  }

  private void uuidBits() throws SQLException {
    Random random = new Random(1);
    List<UUID> disagreements = new ArrayList<>();
    UUID last = new UUID(0, 0);

    for (int i = 0; i < 200; i++) {
      // Every other one ties with the last in its upper half.
      long high = i % 2 == 0 ? random.nextLong() : last.getMostSignificantBits();
      long low = random.nextLong();
      UUID uuid = new UUID(high, low);
      byte[] name = ByteBuffer.allocate(Long.BYTES).putLong(low).array();
      List<Object> ours = row(
          "SELECT u, uuid_msb(u), uuid_lsb(u), uuid_java_hash(u), uuid_java_compare(u, ?), uuid_v3(?)"
              + " FROM uuid_from_bits(?, ?) AS u", last, name, high, low);
      if (!ours.equals(List.of(uuid, high, low, uuid.hashCode(), uuid.compareTo(last), UUID.nameUUIDFromBytes(name)))) {
        disagreements.add(uuid);
      }
      last = uuid;
    }
    check("bits, hashCode, compareTo and nameUUIDFromBytes agree on 200 UUIDs", disagreements, List.of());

    String name = "m\u00fcnchen";
    check("a String is hashed as UTF-8",
        value("SELECT uuid_v3(?)", name), UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)));
    check("short groups parse alike", value("SELECT uuid_parse(?)", "1-2-3-4-5"), UUID.fromString("1-2-3-4-5"));
  }

  private void uuidFields() throws SQLException {
    for (int version : new int[] {1, 4, 6, 7}) {
      UUID uuid = (UUID) value("SELECT uuid_v" + version + "()");
      check("Java reads version " + version, List.of(uuid.version(), uuid.variant()), List.of(version, 2));
    }
    UUID uuid = (UUID) value("SELECT uuid_v1()");
    check("the fields of version 1 agree",
        row("SELECT gregorian_ticks, clock_sequence, replace(node::text, ':', '') FROM uuid_decode(?)", uuid),
        List.of(uuid.timestamp(), uuid.clockSequence(), String.format("%012x", uuid.node())));
  }
}
