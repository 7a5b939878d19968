package dev.headcount.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopCommandTest {
  @Test
  void listsValuesByCountAndThenByBytesWithoutTheBlankOnes() {
    Run run = Run.withInput("b\nz\n\n\n\na\nz\nc\n", "top", "-k", 3, "--json");

    assertThat(run.result())
        .isEqualTo(
            """
            [{"value":"z","count":2,"error":0},{"value":"a","count":1,"error":0},\
            {"value":"b","count":1,"error":0}]\
            """);
    assertThat(run.err()).isEmpty();
    assertThat(Run.of("top", "--json").result()).isEqualTo("[]");
  }

  @Test
  void severalColumnsAreOneValue() {
    String csv = "a,b\nx,1\n,\nx,2\nx,1\n,x\nab,3\n";

    assertThat(Run.withInput(csv, "top", "--column=a", "--column=b", "--output=csv").out())
        .isEqualTo("value,count,error\n\"x, 1\",2,0\n\", x\",1,0\n\"ab, 3\",1,0\n\"x, 2\",1,0\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void findsTheTrueTopTenAmongMoreValuesThanItKeeps(int threads) {
    List<String> values =
        new SplittableRandom(1)
            .doubles(500_000)
            .mapToObj(u -> "v" + (long) Math.pow(1e9, u))
            .toList();
    Map<String, Long> truth = values.stream().collect(groupingBy(value -> value, counting()));

    Run run = Run.withInput(String.join("\n", values), "top", "--output=csv", "--threads", threads);

    assertThat(truth.size()).isGreaterThan(200_000);
    assertThat(run.result().lines().skip(1))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(1, 10)
                .mapToObj(n -> "v" + n + "," + truth.get("v" + n) + ",0")
                .toList());
    assertThat(run.err()).isEmpty();
  }

  @Test
  void warnsWhenNoValueStandsOut() {
    String allDifferent = IntStream.range(0, 300_000).mapToObj(n -> n + "\n").collect(joining());

    assertThat(Run.withInput(allDifferent, "top").err()).contains("too close to be sure");
  }

  @Test
  void refusesAnImpossibleLength() {
    assertThat(Run.of("top", "-k", 0).failure(2)).contains("from 1 to 1,000,000");
  }
}
