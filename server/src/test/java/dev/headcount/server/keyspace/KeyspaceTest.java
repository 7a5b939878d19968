package dev.headcount.server.keyspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.server.value.Key;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyspaceTest {
  private static final long FAR = 4_000_000_000_000L;

  private final Random random = new Random(1);
  private final Keyspace keyspace = empty();
  private final Map<String, String> model = new HashMap<>();

  @Test
  void aDatabaseAgreesWithAMapAsItGrowsAndShrinks() {
    for (int round = 0; round < 6; round++) {
      for (int i = 0; i < 30_000; i++) {
        change(round % 2 == 0 ? 0.1 : 0.98);
      }
      assertThat(contents(keyspace)).isEqualTo(model);
    }
  }

  @Test
  void aScanVisitsEachLastingKeyOnceWhileTheTableIsResized() {
    Database db = keyspace.database(0);
    List<String> lasting = IntStream.range(0, 500).mapToObj(i -> "lasting" + i).toList();
    lasting.forEach(name -> db.put(key(name), new byte[0]));
    List<String> seen = new ArrayList<>();
    long cursor = 0;
    int steps = 0;
    do {
      cursor = db.scan(cursor, 20, (name, value) -> seen.add(new String(name, ISO_8859_1)));
      double deleting = steps++ / 4 % 2 == 0 ? 0 : 1;
      IntStream.range(0, deleting == 0 ? 1500 : 10_000).forEach(i -> change(deleting));
    } while (cursor != 0);
    assertThat(seen).doesNotHaveDuplicates().containsAll(lasting);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSnapshotHoldsTheKeysAsTheyWereAtItsStart(boolean flushes) {
    IntStream.range(0, 40_000).forEach(i -> change(0.1));
    Map<String, String> atStart = Map.copyOf(model);
    Snapshot snapshot = keyspace.snapshot();
    var restored = new Keyspace(InstantSource.system());
    int slices = 0;
    for (var slice = snapshot.nextSlice(); !slice.isEmpty(); slice = snapshot.nextSlice()) {
      for (Snapshot.Saved saved : slice) {
        restored.database(saved.database()).put(new Key(saved.name()), saved.bytes());
        restored.database(saved.database()).setExpiry(new Key(saved.name()), saved.expiry());
      }
      IntStream.range(0, 1500).forEach(i -> change(0.4));
      if (++slices == 2 && flushes) {
        keyspace.database(0).clear();
        model.clear();
      }
    }
    assertThat(slices).isGreaterThan(2);
    assertThat(contents(restored)).isEqualTo(atStart);
    assertThat(contents(keyspace)).isEqualTo(model);
  }

  private void change(double deleting) {
    Database db = keyspace.database(0);
    String name = "k" + random.nextInt(10_000);
    String other = "other" + random.nextInt(10);
    if (random.nextDouble() < deleting) {
      assertThat(db.delete(key(name))).isEqualTo(model.remove(name) != null);
    } else if (model.containsKey(name) && random.nextInt(10) == 0) {
      new KeyChanges.Transfer(KeyChanges.Transfer.MOVE, 0, other.getBytes(ISO_8859_1))
          .apply(db, key(name));
      model.put(other, model.remove(name));
    } else {
      String value = String.valueOf(random.nextInt());
      long expiry = random.nextBoolean() ? Database.NEVER : FAR + random.nextInt(1000);
      db.put(key(name), value.getBytes(ISO_8859_1));
      db.setExpiry(key(name), expiry);
      model.put(name, value + "@" + expiry);
    }
  }

  private static Map<String, String> contents(Keyspace keyspace) {
    Database db = keyspace.database(0);
    Map<String, String> contents = new HashMap<>();
    db.scan(
        0,
        Long.MAX_VALUE,
        (name, value) ->
            contents.put(
                new String(name, ISO_8859_1),
                new String(value.toBytes(), ISO_8859_1) + "@" + db.expiry(new Key(name))));
    assertThat(db.size()).isEqualTo(contents.size());
    assertThat(db.expiring())
        .isEqualTo(contents.values().stream().filter(text -> !text.endsWith("@0")).count());
    return contents;
  }

  private static Keyspace empty() {
    var keyspace = new Keyspace(InstantSource.system());
    keyspace.open();
    return keyspace;
  }

  private static Key key(String name) {
    return new Key(name.getBytes(ISO_8859_1));
  }
}
