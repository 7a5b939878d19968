package dev.headcount.spark;

import static dev.headcount.spark.LocalSpark.SPARK;
import static dev.headcount.spark.LocalSpark.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.headcount.server.Server;
import dev.headcount.server.ServerOptions;
import dev.headcount.testkit.RealRedis;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

class WriterTest {
  private static final String PASSWORD = "hunter2";
  private static final AtomicInteger rowsRead = new AtomicInteger();

  @AutoClose private final RealRedis redis = RealRedis.start("--requirepass", PASSWORD);
  @AutoClose private final Jedis client = logIn(redis.port());

  @Test
  void sketchesMergeWithLivePfaddsAndCountNobodyTwice() {
    checkMergingWithLivePfadds(client, redis.url());
  }

  @Test
  void theyDoSoOnHeadcountsOwnServer(@TempDir Path folder) throws Exception {
    try (var server = Server.start(new ServerOptions(folder).port(0).password(PASSWORD));
        Jedis ours = logIn(server.port())) {
      checkMergingWithLivePfadds(ours, server.url());
    }
  }

  @Test
  void aTaskThatFailsHalfwayAndIsRetriedLeavesTheSameKeys() {
    Dataset<Row> pages =
        SPARK
            .sql(
                "SELECT 'page:' || id % 600 key, hc_sketch_agg(id) sketch FROM range(1800) GROUP BY 1")
            .coalesce(1)
            .filter(
                (FilterFunction<Row>)
                    row -> {
                      if (rowsRead.incrementAndGet() > 400
                          && TaskContext.get().attemptNumber() == 0) {
                        throw new IllegalStateException("the first attempt fails");
                      }
                      return true;
                    });

    writer(pages, redis.url()).save();

    assertThat(rowsRead).hasValue(401 + 600);
    assertThat(client.keys("*")).hasSize(600).allMatch(key -> client.pfcount(key) == 3);
  }

  @Test
  void aRedisValueCanBeReadAndWrittenInSql() {
    client.pfadd("live", ids(0, 3000));
    String live = literal(client.get("live".getBytes(UTF_8)));
    Row result =
        LocalSpark.row(
            "SELECT hc_to_redis(hc_merge(hc_from_redis(%s), hc_sketch_agg(id))) FROM range(9000)"
                .formatted(live));
    client.set("joined".getBytes(UTF_8), result.<byte[]>getAs(0));
    client.pfadd("live", ids(0, 9000));
    assertThat(client.pfcount("joined")).isEqualTo(client.pfcount("live"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'text' key, hc_sketch_agg(1) sketch       | ttl      | 1d    | key text does not hold a HyperLogLog
          'k' key, hc_sketch_agg(1, 12) sketch      | ttl      | 1d    | precision 14 or more
          'k' key, X'00' sketch                     | ttl      | 1d    | key k: not a Headcount sketch
          string(NULL) key, hc_sketch_agg(1) sketch | ttl      | 1d    | a key is null
          'k' key, 5 sketch                         | ttl      | 1d    | needs key STRING, sketch BINARY
          'k' key, hc_sketch_agg(1) sketch          | ttl      | 0     | the ttl must be positive
          'k' key, hc_sketch_agg(1) sketch          | tll      | 1d    | has no option tll
          'k' key, hc_sketch_agg(1) sketch          | password | wrong | WRONGPASS
          """)
  void aWriteThatCannotWorkSaysWhyAndChangesNothing(
      String columns, String option, String value, String reason) {
    client.set("text", "hello");
    assertThatException()
        .isThrownBy(writer(SPARK.sql("SELECT " + columns), redis.url()).option(option, value)::save)
        .withMessageContaining(reason)
        .withMessageNotContaining(PASSWORD);
    assertThat(client.keys("*")).containsExactly("text");
    assertThat(client.get("text")).isEqualTo("hello");
    assertThat(client.ttl("text")).isEqualTo(-1);
  }

  @Test
  void overwritingIsRefused() {
    Dataset<Row> one = SPARK.sql("SELECT 'k' key, hc_sketch_agg(1) sketch");
    assertThatException()
        .isThrownBy(writer(one, redis.url()).mode("overwrite")::save)
        .withMessageContaining("use the mode append");
  }

  private static void checkMergingWithLivePfadds(Jedis server, String url) {
    server.pfadd("day:0", ids(10_000, 30_000));
    server.pfadd("truth", ids(0, 30_000));
    Dataset<Row> days =
        SPARK.sql(
            """
            SELECT 'day:' || (id DIV 20000) AS key, hc_sketch_agg(id, 15) AS sketch
            FROM range(20003) GROUP BY key, id % 5
            UNION ALL SELECT 'nothing', NULL""");
    for (int run = 0; run < 2; run++) {
      writer(days, url).option("ttl", "2h").save();
      assertThat(server.keys("*")).containsExactlyInAnyOrder("day:0", "day:1", "truth");
      assertThat(server.pfcount("day:0")).isEqualTo(server.pfcount("truth"));
      assertThat(server.pfcount("day:1")).isEqualTo(3);
      assertThat(server.ttl("day:0")).isBetween(6900L, 7200L);
      assertThat(server.ttl("day:1")).isBetween(6900L, 7200L);
    }
  }

  private static DataFrameWriter<Row> writer(Dataset<Row> rows, String url) {
    return rows.write().format("headcount").option("url", url).option("password", PASSWORD);
  }

  private static Jedis logIn(int port) {
    var client = new Jedis("127.0.0.1", port);
    client.auth(PASSWORD);
    return client;
  }

  private static String[] ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(String::valueOf).toArray(String[]::new);
  }
}
