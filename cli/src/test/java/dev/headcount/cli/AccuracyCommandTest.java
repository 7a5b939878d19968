package dev.headcount.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class AccuracyCommandTest {
  @TempDir Path folder;

  @Test
  void theTableHasAColumnForEachMethodAndARowForEachCount() {
    List<String> lines = quick().result().lines().toList();
    assertThat(lines.get(0).strip().split(" +"))
        .containsExactly(
            "count",
            "simulated",
            "hll",
            "pcsa",
            "improved",
            "classic",
            "loglog",
            "linear-counting");
    assertThat(lines.get(1)).matches(" +10 +no +0.000 +0.000 .*");
    assertThat(lines.get(lines.size() - 1)).matches("1,000,000,000,000,000 +yes +\\d\\.\\d{3} .*");
  }

  @Test
  void csvAndJsonGiveCoverageForTheMethodsThatHaveBounds() {
    assertThat(quick("--output", "csv").result().lines())
        .startsWith(
            "method,precision,count,simulated,trials,rmse,bias,coverage",
            "hll,8,10,false,20,0.000000,0.000000,1.0000")
        .anyMatch(line -> line.matches("classic,8,5000,false,20,0\\.\\d+,-?0\\.\\d+,"));
    assertThat(quick("--json").result())
        .startsWith("[{\"method\":\"hll\",\"precision\":8,\"count\":10,\"simulated\":false,")
        .contains("\"coverage\":1.0000", "\"coverage\":null")
        .doesNotContain("Infinity", "NaN");
  }

  @Test
  void thePictureIsWellFormedAndDrawsEachMethodInBothPlotsAndTheLegend() throws Exception {
    Path file = folder.resolve("errors.svg");
    quick("--svg", file.toString()).result();
    Element svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(file.toFile())
            .getDocumentElement();
    assertThat(svg.getElementsByTagName("polyline").getLength()).isEqualTo(3 * 6);
    assertThat(svg.getTextContent()).contains("Precision 8", "pcsa", "6.5%");
  }

  @Test
  void theLastCountIsTheOneAskedFor() {
    String csv = Run.of("accuracy", "--trials", 1, "--up-to", "1,234", "--output", "csv").result();
    assertThat(csv.lines().toList()).last().asString().startsWith("pcsa,14,1234,false,1,");
  }

  @ParameterizedTest
  @CsvSource({
    "--trials, 0, --trials must be from 1",
    "--precision, 23, from 4 to 22",
    "--up-to, 5e18, --up-to must be",
    "--up-to, 1e999999999, is not a count",
    "--add-up-to, 1.5, is not a count",
    "--ids, odd, odd"
  })
  void badOptionsAreRefusedByName(String option, String value, String message) {
    assertThat(Run.of("accuracy", option, value).failure(2)).contains(message);
  }

  @Test
  void aPictureThatCannotBeSavedIsRefusedBeforeTheWork() {
    Path file = folder.resolve("missing/errors.svg");
    assertThat(Run.of("accuracy", "--trials", 1_000_000, "--svg", file).failure(1))
        .contains("missing");
  }

  private static Run quick(String... more) {
    var base = Stream.of("accuracy", "--precision", "8", "--trials", "20", "--add-up-to", "1e4");
    return Run.of(Stream.concat(base, Stream.of(more)).toArray());
  }
}
