package dev.headcount.server.keyspace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.headcount.server.value.Key;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** SCAN gives keys by rising hash, and clients often delete or copy them in that order. */
class KeyTableTest {
  private final KeyTable table = new KeyTable();
  private final List<Key> byHash =
      IntStream.range(0, 100_000)
          .mapToObj(i -> new Key(Integer.toString(i).getBytes(US_ASCII)))
          .sorted(Comparator.comparingInt(Key::hashCode))
          .toList();

  @Test
  void addingInScanOrderKeepsKeysNearTheirHomes() {
    List<Key> added = byHash.subList(0, 20_000);
    added.forEach(key -> table.add(key, key));
    assertNearTheirHomes(added);
    assertThat(table.capacity()).isLessThan(3 * byHash.size());
  }

  @Test
  void deletingInScanOrderKeepsTheRestNearTheirHomesAndFreesTheTable() {
    byHash.forEach(key -> table.add(key, key));
    byHash.subList(0, 95_000).forEach(key -> table.remove(table.find(key)));
    List<Key> rest = byHash.subList(95_000, byHash.size());
    assertNearTheirHomes(rest);
    rest.forEach(key -> table.remove(table.find(key)));
    assertThat(table.capacity()).isLessThan(100);
  }

  /** Names and strings grow and shrink across every size of record, and in and out of packing. */
  @Test
  void holdsWhatAMapHoldsWhetherKeysArePackedOrNot() {
    var random = new Random(1);
    Map<Key, Object> values = new HashMap<>();
    Map<Key, Long> expiries = new HashMap<>();
    List<Key> keys =
        IntStream.range(0, 5000)
            .mapToObj(
                i -> new Key((i == 0 ? "" : i + "-".repeat(i % 300 * (i % 2))).getBytes(US_ASCII)))
            .toList();
    for (int step = 0; step < 120_000; step++) {
      Key key = keys.get(random.nextInt(keys.size()));
      int slot = table.find(key);
      if (slot < 0
          ? values.containsKey(key)
          : !Objects.deepEquals(table.value(slot), values.get(key))) {
        fail("a wrong value at step " + step);
      }
      boolean isEmptying = step / 30_000 % 2 == 1;
      if (random.nextInt(100) < (isEmptying ? 97 : 10)) {
        if (slot >= 0) {
          assertThat(table.name(slot)).isEqualTo(key.toBytes());
          assertThat(table.expiry(slot)).isEqualTo(expiries.getOrDefault(key, Database.NEVER));
          table.remove(slot);
        }
        values.remove(key);
        expiries.remove(key);
        continue;
      }
      byte[] string = new byte[random.nextInt(random.nextBoolean() ? 30 : 270)];
      random.nextBytes(string);
      Object value = step % 5 == 0 ? new Object() : string;
      values.put(key, value);
      if (slot < 0) {
        table.add(key, value);
      } else {
        table.setValue(slot, key.toBytes(), value);
      }
      if (step % 7 == 1) {
        table.setExpiry(table.find(key), step);
        expiries.put(key, (long) step);
      }
    }
    assertThat(table.size()).isEqualTo(values.size());
    assertThat(table.expiring()).isEqualTo(expiries.size());
  }

  private void assertNearTheirHomes(List<Key> keys) {
    for (Key key : keys) {
      long home = (long) key.hashCode() * table.capacity() / KeyTable.END;
      assertThat(Math.floorMod(table.find(key) - home, table.capacity())).isLessThan(1000);
    }
  }
}
