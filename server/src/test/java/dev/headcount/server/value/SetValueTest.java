package dev.headcount.server.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetValueTest {
  private final Random random = new Random(1);

  /** "Aa" and "BB" have one hash in the JDK's arrays and strings, and so do all of these. */
  @Test
  void membersThatCollideUnderAKnownHashDoNotCollideHere() {
    var hashes = new HashSet<Integer>();
    for (int i = 1024; i < 2048; i++) {
      String member = Integer.toBinaryString(i).replace("0", "Aa").replace("1", "BB");
      hashes.add(new Key(member.getBytes(UTF_8)).hashCode());
    }
    assertThat(hashes).hasSizeGreaterThan(1000);
  }

  @Test
  void countingCommonMembersCopiesNone() {
    var members = new Members();
    IntStream.range(0, 1000).forEach(i -> members.add(key(i + "x".repeat(8000))));
    SetValue set = SetValue.of(members);
    List<SetValue> sets = List.of(set, set.copy().without(members.iterator().next()));
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    long count = SetOperation.countCommon(sets, Long.MAX_VALUE);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(set.memoryBytes() / 4);
    assertThat(count).isEqualTo(999);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        "user:",
        "a member that is long enough for its length to take two bytes of the list:"
      })
  void itHoldsWhatAHashSetHoldsAndAnUndoLeavesItExactlyAsItWas(String prefix) {
    Set<Key> model = new HashSet<>();
    SetValue set = SetValue.empty();
    for (int round = 0; round < 300; round++) {
      // It grows for fifty rounds, and then shrinks for fifty.
      boolean adds = random.nextInt(8) > 0 == (round % 100 < 50);
      boolean isUndone = round % 3 == 0;
      byte[] before = set.toBytes();
      long memory = set.memoryBytes();
      var changed = new Members();
      Runnable undo = adds ? set.undoOfAdding(changed) : set.undoOfRemoving(changed);
      SetValue next = set;
      for (int i = (int) Math.pow(2000, random.nextDouble()); i > 0; i--) {
        Key member = key(prefix + random.nextInt(1500));
        if (next.contains(member) != adds) {
          changed.add(member);
          next = adds ? next.with(member) : next.without(member);
        }
        if (!isUndone) {
          var unused = adds ? model.add(member) : model.remove(member);
        }
      }
      if (isUndone) {
        undo.run();
        assertThat(set.toBytes()).isEqualTo(before);
        assertThat(set.memoryBytes()).isEqualTo(memory);
      } else {
        set = next;
      }
      assertThat(set.size()).isEqualTo(model.size());
      assertThat(model).allMatch(set::contains);
      assertThat(copyOf((SetValue) SetValue.TYPE.reader().apply(set.toBytes()))).isEqualTo(model);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 60, 0", "20000, 0, 90", "3000, 30, 30", "700, 0, 100"})
  void aScanGivesEveryMemberThatStaysWhileTheSetGrowsOrShrinks(
      int atFirst, int added, int removed) {
    SetValue set = numbered("stays:", 0, 200);
    List<Key> passing = new ArrayList<>();
    Set<Key> seen = new HashSet<>();
    long cursor = 0;
    int steps = 0;
    do {
      for (int i = steps == 0 ? atFirst : steps < 300 ? added : 0; i > 0; i--) {
        passing.add(key(steps + ":" + i));
        set = set.with(passing.get(passing.size() - 1));
      }
      for (int i = 0; steps > 0 && i < removed && !passing.isEmpty(); i++) {
        set = set.without(passing.remove(passing.size() - 1));
      }
      SetValue now = set;
      cursor =
          set.scan(
              cursor,
              5,
              member -> {
                assertThat(now.contains(member)).isTrue();
                seen.add(member);
              });
      steps++;
    } while (cursor != 0);
    assertThat(steps).isGreaterThan(10);
    assertThat(numbered("stays:", 0, 200)).allMatch(seen::contains);
  }

  @Test
  void aScanOfASetThatDoesNotChangeGivesEachMemberOnce() {
    SetValue set = numbered("", 0, 7000).without(key("7"));
    List<Key> seen = new ArrayList<>();
    for (long cursor = set.scan(0, 10, seen::add); cursor != 0; ) {
      cursor = set.scan(cursor, 10, seen::add);
    }
    assertThat(new HashSet<>(seen)).hasSameSizeAs(seen).isEqualTo(copyOf(set));
  }

  @ParameterizedTest
  @CsvSource({"'', 40, 1", "m, 40, 30", "m, 200, 1", "m, 200, 20", "m, 200, 150"})
  void eachMemberIsPickedEquallyOften(String prefix, int size, int count) {
    SetValue set = numbered(prefix, 0, size + 1).without(key(prefix + 3));
    Map<Key, Integer> picks = new HashMap<>();
    for (int i = 0; i < 600 * size / count; i++) {
      List<Key> picked = set.pick(count, random);
      assertThat(new HashSet<>(picked).size()).isEqualTo(count);
      picked.forEach(member -> picks.merge(member, 1, Integer::sum));
    }
    assertThat(picks.keySet()).isEqualTo(copyOf(set));
    // Six standard deviations.
    assertThat(picks.values()).allMatch(times -> Math.abs(times - 600) < 150);
  }

  @Test
  void membersThatRepeatInAFileCountOnce() {
    var members = Members.of(IntStream.range(0, 3000).mapToObj(i -> key("" + i % 1000)).toList());
    assertThat(SetValue.of(members)).hasSize(1000);
  }

  private static SetValue numbered(String prefix, int from, int to) {
    return SetValue.of(
        Members.of(IntStream.range(from, to).mapToObj(i -> key(prefix + i)).toList()));
  }

  private static Set<Key> copyOf(SetValue set) {
    Set<Key> copy = new HashSet<>();
    set.forEach(copy::add);
    return copy;
  }

  private static Key key(String text) {
    return new Key(text.getBytes(ISO_8859_1));
  }
}
