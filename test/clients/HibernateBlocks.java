import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.persistence.Entity;
import javax.persistence.GeneratedValue;
import javax.persistence.Id;
import javax.persistence.Table;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.Parameter;
import org.hibernate.annotations.Proxy;
import org.hibernate.cfg.Configuration;
import org.hibernate.dialect.PostgreSQLDialect;

/** Hibernate's optimizer pooled-lo, on blocks from snowflake_reserve. clients.pl explains the output. */
final class HibernateBlocks {
  private static final int THREADS = 4;
  private static final int SAVES_PER_THREAD = 2500;

  public static class IdgenDialect extends PostgreSQLDialect {
    @Override
    public String getSequenceNextValString(String sequence) {
      return sequence.equals("snowflake")
          ? "SELECT idgen.snowflake_reserve(50)"
          : super.getSequenceNextValString(sequence);
    }
  }

  @Entity(name = "orders")
  @Proxy(lazy = false)
  public static class Order {
    @Id
    @GeneratedValue(generator = "snowflake")
    @GenericGenerator(name = "snowflake", strategy = "enhanced-sequence", parameters = {
        @Parameter(name = "sequence_name", value = "snowflake"),
        @Parameter(name = "increment_size", value = "50"),
        @Parameter(name = "optimizer", value = "pooled-lo")})
    Long id;

    String item;
  }

  /** The mistake of leaving the optimizer to Hibernate. */
  @Entity
  @Table(name = "mistakes")
  @Proxy(lazy = false)
  public static class Pooled {
    @Id
    @GeneratedValue(generator = "pooled")
    @GenericGenerator(name = "pooled", strategy = "enhanced-sequence", parameters = {
        @Parameter(name = "sequence_name", value = "snowflake"),
        @Parameter(name = "increment_size", value = "50")})
    Long id;
  }

  /** The mistake of an increment that is larger than the block. */
  @Entity
  @Table(name = "mistakes")
  @Proxy(lazy = false)
  public static class Oversized {
    @Id
    @GeneratedValue(generator = "oversized")
    @GenericGenerator(name = "oversized", strategy = "enhanced-sequence", parameters = {
        @Parameter(name = "sequence_name", value = "snowflake"),
        @Parameter(name = "increment_size", value = "100"),
        @Parameter(name = "optimizer", value = "pooled-lo")})
    Long id;
  }

  public static void main(String[] arguments) throws Exception {
    // Hibernate finds the classes above by name.
    Thread.currentThread().setContextClassLoader(HibernateBlocks.class.getClassLoader());
    SessionFactory application = start();

    execute(application, System.getenv("OWN_SCHEMA_SQL"));
    // Without a primary key, a repeat is counted rather than refused.
    execute(application, "CREATE TABLE orders (id bigint DEFAULT idgen.snowflake_generate(), item text)");
    execute(application, "CREATE TABLE mistakes (id bigint)");

    check("pooled-lo keeps to its blocks", keysOutsideBlock(Order::new), 0);
    check("the default optimizer does not", keysOutsideBlock(Pooled::new) > 0, true);
    check("nor does an increment of twice the block", keysOutsideBlock(Oversized::new), 50);
    execute(application, "TRUNCATE orders");

    saveBesideDefaults(application);
    check("every save is stored",
        number(application, "SELECT count(*) FROM orders WHERE item = 'saved'"), THREADS * SAVES_PER_THREAD);
    check("the keys come in blocks of 50", number(application, "SELECT count(*) FROM ("
        + "SELECT FROM (SELECT id - row_number() OVER (ORDER BY id) AS run FROM orders WHERE item = 'saved') AS keys "
        + "GROUP BY run HAVING count(*) % 50 <> 0) AS broken_runs"), 0);
    check("blocks and defaults share a millisecond", number(application, "SELECT sign(count(*)) FROM ("
        + "SELECT FROM orders GROUP BY idgen.snowflake_time(id) HAVING count(DISTINCT item) = 2) AS shared"), 1);
    check("no ID repeats", number(application, "SELECT count(*) - count(DISTINCT id) FROM orders"), 0);
    check("no ID strays to another worker",
        number(application, "SELECT count(*) FROM orders WHERE idgen.snowflake_worker(id) <> 7"), 0);

    Order order = new Order();
    order.item = "tea";
    Long key = inTransaction(application, session -> (Long) session.save(order));
    check("a key finds its row",
        inTransaction(application, session -> ((Order) session.get(Order.class, key)).item), "tea");
  }

  private static void check(String name, Object actual, Object expected) {
    System.out.println(name + "\t" + actual + "\t" + expected);
  }

  /** Each factory holds a block of its own, as each server of an application does. */
  private static SessionFactory start() {
    return new Configuration()
        .addAnnotatedClass(Order.class)
        .addAnnotatedClass(Pooled.class)
        .addAnnotatedClass(Oversized.class)
        .setProperty("hibernate.dialect", IdgenDialect.class.getName())
        .setProperty("hibernate.connection.url", String.format("jdbc:postgresql://%s:%s/%s",
            System.getenv("PGHOST"), System.getenv("PGPORT"), System.getenv("PGDATABASE")))
        .setProperty("hibernate.connection.username", System.getenv("PGUSER"))
        .setProperty("hibernate.connection.password", System.getenv("PGPASSWORD"))
        .buildSessionFactory();
  }

  private static <T> T inTransaction(SessionFactory factory, Function<Session, T> work) {
    Session session = factory.openSession();
    try {
      session.beginTransaction();
      T result = work.apply(session);
      session.getTransaction().commit();
      return result;
    } finally {
      session.close();
    }
  }

  private static void execute(SessionFactory factory, String statement) {
    inTransaction(factory, session -> session.createSQLQuery(statement).executeUpdate());
  }

  private static long number(Session session, String query) {
    return ((Number) session.createSQLQuery(query).uniqueResult()).longValue();
  }

  private static long number(SessionFactory factory, String query) {
    return inTransaction(factory, session -> number(session, query));
  }

  /** How many of a new application's first 100 keys lie outside the block that it last reserved. */
  private static int keysOutsideBlock(Supplier<Object> entities) {
    return inTransaction(start(), session -> {
      int outside = 0;
      for (int i = 0; i < 100; i++) {
        long offset = (Long) session.save(entities.get()) - number(session, "SELECT idgen.snowflake_lastval()");
        outside += offset < 0 || offset >= 50 ? 1 : 0;
      }
      return outside;
    });
  }

  /**
   * Saves orders in several threads, while another inserts rows that take the column's default. The threads share no
   * factory, because pooled-lo is not thread-safe in Hibernate 3.6.
   */
  private static void saveBesideDefaults(SessionFactory application) throws Exception {
    CountDownLatch saving = new CountDownLatch(THREADS);
    List<Callable<Object>> jobs = new ArrayList<>();

    for (int thread = 0; thread < THREADS; thread++) {
      SessionFactory factory = start();
      jobs.add(() -> {
        try {
          return inTransaction(factory, HibernateBlocks::saveOrders);
        } finally {
          saving.countDown();
        }
      });
    }
    jobs.add(() -> inTransaction(application, session -> {
      while (saving.getCount() > 0) {
        session.createSQLQuery("INSERT INTO orders (item) SELECT 'default' FROM generate_series(1, 20)")
            .executeUpdate();
      }
      return null;
    }));

    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Object>> outcomes = threads.invokeAll(jobs);
    threads.shutdown();
    for (Future<Object> outcome : outcomes) {
      outcome.get();
    }
  }

  private static Object saveOrders(Session session) {
    for (int i = 0; i < SAVES_PER_THREAD; i++) {
      Order order = new Order();
      order.item = "saved";
      session.save(order);
    }
    return null;
  }
}
