package dev.headcount.server.keyspace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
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

  private void assertNearTheirHomes(List<Key> keys) {
    for (Key key : keys) {
      long home = (long) key.hashCode() * table.capacity() / KeyTable.END;
      assertThat(Math.floorMod(table.find(key) - home, table.capacity())).isLessThan(1000);
    }
  }
}
