package dev.headcount.input.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.input.Endless;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Quoting;
import dev.headcount.input.Read;
import dev.headcount.input.Selection;
import dev.headcount.input.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedTest {
  private static final List<String> CLEAN = List.of("1|Ann", "2|Bo", "3|Cy");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,Ann\n2,Bo\n3,Cy\n",
        "\ufeff\"id\",\"name\"\r\n\"1\",\"Ann\"\r\n2,Bo\r\n3,\"Cy\"",
        "id;name\n1;Ann\n2;Bo\n3;Cy\n",
        "id\tname\n1\tAnn\n2\tBo\n3\tCy\n",
        "id|name\n1|Ann\n2|Bo\n3|Cy\n",
        "id,name\r1,Ann\r2,Bo\r3,Cy\r",
        "id,name\r\r\n1,Ann\r\r\n2,Bo\r\r\n3,Cy\r\r\n",
        "\n\nid,name\n\n1,Ann\n,\n2,Bo\n  \n3,Cy\n\n\n",
        "Our members\n\nid,name\n1,Ann\n2,Bo\n3,Cy\n",
        "Our members,\n,\nid,name\n1,Ann\n2,Bo\n3,Cy\n",
        "Members, by id, 2025\nid;name\n1;Ann\n2;Bo\n3;Cy\n",
        "# made by a script, on Monday, for us\nid,name\n1,Ann\n2,Bo\n3,Cy\n",
        "sep=;\nid;name\n1;Ann\n2;Bo\n3;Cy\n",
        " ID ,Name\u00a0\n1,Ann\n2,Bo\n3,Cy\n",
        "id, name\n1, Ann\n2, \"Bo\"\n3 , Cy \n",
        "\"id\", \"name\"\n1, \"Ann\"\n2, Bo\n3, \"Cy\"\n",
        "# export 1\nid,name\n1,Ann\n# page 2, \"continued\n2,Bo\n3,Cy\n# end\n",
        "#export\nid,name\n1,Ann\n#page 2, of 3, cont.\n2,Bo\n3,Cy\n",
        "# id,name\n1,Ann\n2,Bo\n3,Cy\n",
        "id,name,\n1,Ann,\n2,Bo,\n3,Cy,\n",
        "id,name,\n1,Ann\n2,Bo\n3,Cy\n",
        "id,name\n1,Ann,\n2,Bo,,\n3,Cy,\n",
        "id,name\n1,Ann\nid,name\n2,Bo\n\ufeffid,name\r\n3,Cy\n"
      })
  void aFileAsPeopleSaveItGivesTheCleanRows(String text) throws IOException {
    assertThat(Read.of("t.csv", text, "id", "name").lines()).isEqualTo(CLEAN);
    assertThat(Read.of("t.csv", text).lines()).isEqualTo(CLEAN);
  }

  @Test
  void aTitleIsNamedInANote() throws IOException {
    assertThat(Read.of("t.csv", "Members\nid,name\n1,Ann\n").notes())
        .singleElement()
        .asString()
        .startsWith("t.csv: skipped a title above the header");
  }

  @Test
  void headingsOverSeveralColumnsAreNotTheHeader() throws IOException {
    Read read = Read.of("t.csv", "Who,,Where,\nid,name,city,zip\n1,Ann,Oslo,0150\n");
    assertThat(read.names()).containsExactly("id", "name", "city", "zip");
  }

  @Test
  void anUnnamedIndexColumnGoesByItsNumber() throws IOException {
    assertThat(Read.of("t.csv", ",name\n0,Ann\n1,Bo\n").names()).containsExactly("1", "name");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Total,6\n",
        "\"Grand Total:\",\"$1,200.50\"\r\n,\n\n",
        "\nSource: the register,\n* provisional\n",
        "\nSum,6\n",
        "Total,6\nSource: the register,\n",
        "(3 rows)\n\n",
        "```\n",
        "\u001a"
      })
  void totalsAndFootnotesAreNoRowsWhereverBlocksEnd(String footer) throws IOException {
    String text = "name,sum\n" + "Ann,2\n".repeat(50_000) + footer;
    for (int blockBytes : new int[] {11, 4096, 1 << 20}) {
      Read read = Read.of(Read.source("t.csv", text), Read.DEFAULTS, Selection.all(), blockBytes);
      assertThat(read.lines()).hasSize(50_000).containsOnly("Ann|2");
      assertThat(read.notes()).singleElement().asString().contains("total or footnote", "'header'");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "firm,country\nShell,UK\nTotal,France\n",
        "firm,sales\nTotal,5\nShell,4\n",
        "sex,n\nF,1\nTotal,3\nF,2\nTotal,4\n",
        "name,note\nAnn,x\nMary Ann Lee,\n",
        "name,age\nAnn,31\nBo,40\nSum,28\n",
        "metric,value\nmean,3\nmax,9\nsum,12\n",
        "text,user\nhello,a\nNote: call back,\n",
        "word\nPart\nTotal\n"
      })
  void dataThatResemblesAFooterIsKept(String text) throws IOException {
    Read read = Read.of("t.csv", text);
    assertThat(read.rows()).hasSize((int) text.lines().count() - 1);
    assertThat(read.notes()).isEmpty();
  }

  @Test
  void aTableThatIsTakenAsItIsKeepsItsTotal() throws IOException {
    assertThat(withHeader(true, "firm,sales\nShell,4\nTotal,5\n").lines()).endsWith("Total|5");
  }

  @ParameterizedTest
  @CsvSource({"'# note, one\n', 30", "'# \"note\n', 3000", "'#note\n', 70", "'A note\n', 1000"})
  void aPreambleMayBeLongerThanTheTable(String line, int count) throws IOException {
    String text = line.repeat(count) + "id,name\n1,Ann\n2,Bo\n3,Cy\n";
    assertThat(Read.of("t.csv", text).lines()).isEqualTo(CLEAN);
    assertThat(Read.of("t.csv", text, "id", "name").lines()).isEqualTo(CLEAN);
  }

  @Test
  void aRowThatStartsWithAHashIsACommentOnlyInTheStyleThatOpensTheFile() throws IOException {
    assertThat(Read.of("t.csv", "# Colours\nhex,name\n#f00,red\n# more, soon\n#x\n").lines())
        .containsExactly("#f00|red");
    assertThat(Read.of("t.csv", "#export\ntag,n\n#java,1\n#go,\"2,5\"\n#end\nx,2\n").lines())
        .containsExactly("#java|1", "#go|2,5", "x|2");
    assertThat(Read.of("t.csv", "tag,n\n# 1,2\n#a,3\n").lines()).containsExactly("# 1|2", "#a|3");
    assertThat(Read.of("t.csv", "#hex,name\n#f00,red\n").lines()).containsExactly("#f00|red");
    assertThat(withHeader(false, "# made, today\n1,Ann\n# more\n2,Bo\n3,Cy\n").lines())
        .isEqualTo(CLEAN);
  }

  @Test
  void spacesInsideQuotesAreKeptInAPaddedTable() throws IOException {
    assertThat(Read.of("t.csv", "a, b\n1, \" x, y \"\n2,\" z\"\n").lines())
        .containsExactly("1| x, y ", "2| z");
  }

  @Test
  void missingLastCellsAreEmpty() throws IOException {
    Read read = Read.of("t.csv", "id,name,note\n1,Ann\n2,Bo,late\n3\n4,Di\n");
    assertThat(read.lines()).containsExactly("1|Ann|", "2|Bo|late", "3||", "4|Di|");
    assertThat(read.notes())
        .containsExactly(
            "t.csv, line 2 and 2 more: the last cells are missing, and are taken as empty");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"id\"\t\"name\"\n\"1\"\t1\t\"Ann\"\n\"2\"\t2\t\"Bo\"\n\"3\"\t3\t\"Cy\"\n",
        "\"id\",\"name\"\n\"a\",1,\"Ann\"\n\"b\",2,\"Bo\"\n\"c\",3,\"Cy\"\n",
        "id\tname\nx\t1\tAnn\ny\t2\tBo\nz\t3\tCy\n"
      })
  void aHeaderMayLeaveOutTheRowNames(String text) throws IOException {
    assertThat(Read.of("t.csv", text, "id", "name").lines()).isEqualTo(CLEAN);
    assertThat(Read.of("t.csv", text).names()).containsExactly("1", "id", "name");
  }

  @Test
  void aFileThatIsCutOffIsNotTakenToEndInAShortRow() {
    assertThatThrownBy(() -> Read.of("t.csv", "id,name,note\n1,Ann,x\n2,B"))
        .hasMessageStartingWith("t.csv, line 3: the text ends in the middle of a row");
  }

  @ParameterizedTest
  @CsvSource({
    "'id,text,n\n1,hello,5\n2,broken\nline,6\n3,x,7\n', line 4: 2 fields where the header has 3",
    "'id,text,n\na,hello,5\nb,broken\nline,6\nc,x,7\n', line 4: 2 fields where the header has 3",
    "'id,n\n1,1\n2,1\nERROR\n', line 4: 1 field where the header has 2",
    "'id,n\na,1\nb,1\nERROR\n', line 4: 1 field where the header has 2",
    "'id,n,k\n1,2\n100,1,2\n101,1,2\n10', line 5: the text ends in the middle of a row"
  })
  void aBrokenRecordIsNotTakenForAShortRow(String text, String message) {
    assertThatThrownBy(() -> Read.of("t.csv", text, "id"))
        .hasMessageStartingWith("t.csv, " + message);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void aRecordThatIsValidInStandardQuotingIsReadThatWay(int rowsBefore) throws IOException {
    String start = "id,text\n" + "0,a\n".repeat(rowsBefore);
    assertThat(Read.of("t.csv", start + "2,\"ends in \\\"\"\nthen, more\"\n3,x\n").lines())
        .hasSize(rowsBefore + 2)
        .endsWith("2|ends in \\\"\nthen, more", "3|x");
    assertThat(Read.of("t.tsv", start.replace(',', '\t') + "1\t\"f() {\n\treturn\n}\"\n").lines())
        .hasSize(rowsBefore + 1)
        .endsWith("1|f() {\n\treturn\n}");
  }

  @Test
  void aTsvWithCellsOfSeveralLinesKeepsItsQuoting() {
    String text = "id\tcode\n" + "1\t\"a\nb\nc\"\n".repeat(3) + "2\t\"cut\n";
    assertThatThrownBy(() -> Read.of("t.tsv", text))
        .hasMessageStartingWith("t.tsv, line 11: a quote is never closed (see 'quoting'");
  }

  @Test
  void rowNamesMayStandBesideOneColumn() throws IOException {
    String text = "\"x\"\n\"1\"\t\"a\"\n\"2\"\t\"b\"\n";
    assertThat(Read.of("t.tsv", text, "x").lines()).containsExactly("a", "b");
    assertThat(Read.of("t.tsv", text).names()).containsExactly("1", "x");
  }

  @Test
  void aCommaTooManyInEveryRowIsNotTakenForRowNames() {
    assertThatThrownBy(() -> Read.of("t.csv", "id,price\n1,2,50\n2,3,75\n", "id"))
        .hasMessageStartingWith("t.csv, line 2: 3 fields where the header has 2");
  }

  @Test
  void anUnclosedQuoteInTheOnlyColumnIsAnError() {
    assertThatThrownBy(() -> Read.of("t.csv", "id\n1\n\"2\n3\n", "id"))
        .hasMessageStartingWith("t.csv, line 3: a quote is never closed");
  }

  @Test
  void aTsvWithQuotedNamesKeepsItsQuoting() {
    assertThatThrownBy(() -> Read.of("t.tsv", "\"a\"\t\"b\"\n\"x\"\t\"y\"\n\"z\"\t\"cut", "a"))
        .hasMessageStartingWith("t.tsv, line 3: a quote is never closed");
  }

  @Test
  void decimalCommasDoNotHideASemicolon() throws IOException {
    assertThat(Read.of("t.csv", "a;b\n1,5;2,5\n3,5;4,5\n").lines())
        .containsExactly("1,5|2,5", "3,5|4,5");
  }

  @Test
  void aSingleColumnKeepsOtherDelimitersInItsValues() throws IOException {
    assertThat(Read.of("t.csv", "tags\na;b\nc\nd\n").lines()).containsExactly("a;b", "c", "d");
    assertThat(Read.of("t.csv", "tags\na;b\nc;d\n", "tags").lines()).containsExactly("a;b", "c;d");
  }

  @Test
  void aDataRowIsNotTakenForTheHeader() {
    assertThatThrownBy(() -> Read.of("t.csv", "id,role\n1,admin\n2,user\n3,guest\n", "user"))
        .hasMessage("t.csv: no column 'user'; the columns are: id, role");
  }

  @Test
  void sparksBackslashesAreUndone() throws IOException {
    assertThat(Read.of("t.csv", "a,b\n\"say \\\"hi\\\", C:\\\\x\",1\n\"\",2\n").lines())
        .containsExactly("say \"hi\", C:\\x|1", "|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"a \\\"b\\\"\",2\n", "\"5\\\"\",2\ny,3\n\",q\",4\n"})
  void backslashesMayComeOnlyAfterTheSample(String late) throws IOException {
    List<String> lines = Read.of("t.csv", "a,b\n" + "x,1\n".repeat(70_000) + late).lines();
    assertThat(lines.subList(70_000, lines.size()))
        .isEqualTo(Read.of("t.csv", "a,b\n" + late).lines())
        .hasSize((int) late.lines().count());
  }

  @Test
  void aBackslashBeforeAClosingQuoteIsJustABackslash() throws IOException {
    assertThat(Read.of("t.csv", "a,b\n\"C:\\\",\"x\"\n\"D:\\\",\"y\"\n").lines())
        .containsExactly("C:\\|x", "D:\\|y");
  }

  @Test
  void quotesInsideAnUnquotedFieldAreText() throws IOException {
    assertThat(Read.of("t.csv", "a,b\n5\" disk,1\n3\" disk,2\n").lines())
        .containsExactly("5\" disk|1", "3\" disk|2");
    assertThat(Read.of("t.tsv", "a\tb\n\"Al\" Smith\t1\n").lines())
        .containsExactly("\"Al\" Smith|1");
  }

  @Test
  void withoutAHeaderColumnsAreNumbered() throws IOException {
    var settings =
        new InputSettings(
            null, null, null, null, false, List.of("NA", "\\N"), null, false, 1, null);
    Source source = Read.source("t.csv", "a,NA\n\\N,b\nc,d\n");
    assertThat(Read.of(source, settings, Read.named("2", "1"), Read.WHOLE).lines())
        .containsExactly("|a", "b|", "d|c");
  }

  @Test
  void aNameThatTwoColumnsHaveIsRefused() throws IOException {
    assertThatThrownBy(() -> Read.of("t.csv", "id,x,id\n1,2,3\n", "id"))
        .hasMessageContaining("fields 1 and 3 are both named 'id'");
    assertThat(Read.of("t.csv", "id,ID\n1,2\n", "ID").lines()).containsExactly("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "a stray line#1 field where the header has 2",
        "3;4#1 field where the header has 2",
        "3,4,5#3 fields where the header has 2",
        "\"3\"x,4#text after a closing quote",
        "3,\"4#a quote is never closed"
      })
  void aMalformedRecordStopsAtItsLineOrIsSkipped(String record, String reason) throws IOException {
    String text = "a,b\n\"one\ntwo\",2\n" + record + "\n5,6\n";
    assertThatThrownBy(() -> Read.of("t.csv", text))
        .hasMessageStartingWith("t.csv, line 4: " + reason);

    Read read = Read.of(Read.source("t.csv", text), Read.skippingBad(), Selection.all(), 4);
    assertThat(read.lines()).containsExactly("one\ntwo|2", "5|6");
    assertThat(read.skipped()).isEqualTo(1);
  }

  @Test
  void anUnclosedQuoteMeetsTheLimitInEndlessInput() {
    var start = new ByteArrayInputStream("a,b\n1,2\n3,\"".getBytes(UTF_8));
    Source source = Source.of("t.csv", new SequenceInputStream(start, new Endless("xxxxxxx,y\n")));
    assertThatThrownBy(() -> Read.of(source, Read.DEFAULTS, Selection.all(), 1 << 20))
        .hasMessageStartingWith("t.csv, line 3: a quote is not closed within the limit of 16 MiB");
  }

  @Test
  void aHeaderLongerThanTheSampleIsRead() throws IOException {
    String header =
        IntStream.range(0, 30_000).mapToObj(i -> "column_" + i).collect(Collectors.joining(";"));
    String text = header + "\n" + "1;".repeat(29_999) + "last\n";
    assertThat(Read.of("t.csv", text, "column_29999").lines()).containsExactly("last");
  }

  @Test
  void anEmptyFileHasNoRows() throws IOException {
    assertThat(Read.of("t.csv", "", "id").rows()).isEmpty();
    assertThat(Read.of("t.csv", "id,name", "id").rows()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ann@example.org\nbo@example.org\n",
        "17,Ann\n4,Bo\n",
        "Ann,-3.5\nBo,40\n",
        "u1118\nu97\n",
        "Ann,Oslo\nBo,Oslo\n",
        "2025-03-03,a\n2025-03-04,b\n",
        "https://example.org/a\nhttps://example.org/\n",
        "0f8fad5b-d9cb-469f-a165-70867728950e\n7c9e6679-7425-40de-944b-e07fc1f90ae7\n"
      })
  void aFirstRowOfDataIsNotLostAsTheHeader(String text) throws IOException {
    assertThatThrownBy(() -> Read.of("t.csv", text))
        .hasMessageEndingWith("give 'no-header' if it is data, or 'header' if it is a name");
    assertThat(withHeader(false, text).rows()).hasSize(2);
    assertThat(withHeader(true, text).rows()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "country,2019,2020\nChad,5,6\n",
        "q1,q2\n4,5\n",
        "@id,md5\na@b,f0\n",
        "id,mail@work\n1,a@example.org\n",
        "word,n\nword,4\n"
      })
  void namesMayHaveDigits(String text) throws IOException {
    assertThat(Read.of("t.csv", text).rows()).hasSize(1);
  }

  @Test
  void aHeaderThatLooksLikeATitleCanBeInsistedOn() throws IOException {
    assertThat(withHeader(true, "id,,,\na,b,c,d\n").names()).containsExactly("id", "2", "3", "4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name\nLee, Ann\nLee, Bo\n", "tags\na;b\nc;d\n"})
  void theNameOfTheOnlyColumnIsNotLostAsATitle(String text) throws IOException {
    assertThatThrownBy(() -> Read.of("t.csv", text)).hasMessageContaining("give 'header'");
    assertThat(withHeader(true, text).lines()).isEqualTo(text.lines().skip(1).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"sep=,\n", "# Made: Monday\n# By: us\n"})
  void commentsAboveTheOnlyColumnAreSkipped(String above) throws IOException {
    assertThat(Read.of("t.csv", above + "id\n1\n2\n").lines()).containsExactly("1", "2");
    assertThat(Read.of("t.csv", above + "id\n1\n2\n", "id").lines()).containsExactly("1", "2");
  }

  @Test
  void aTitleAboveTheOnlyColumnNeedsItsName() throws IOException {
    String text = "Our members\n\nid\n1\n2\n";
    assertThatThrownBy(() -> Read.of("t.csv", text)).hasMessageContaining("'column'");
    assertThat(Read.of("t.csv", text, "id").lines()).containsExactly("1", "2");
    assertThat(Read.of("t.csv", "Member id\n\n1\n2\n").lines()).containsExactly("1", "2");
  }

  @Test
  void aTsvThatHasCommasIsReadByThemOnlyIfEveryRowHas() throws IOException {
    assertThat(Read.of("t.tsv", "id,name\n1,Ann\n2,Bo\n3,Cy\n").lines()).isEqualTo(CLEAN);
    assertThat(Read.of("t.tsv", "tags\na,b\nc,d\n").lines()).containsExactly("a,b", "c,d");
    assertThat(Read.of("t.tsv", "tags\n" + "abc\n".repeat(70_000) + "c,d\n").lines())
        .endsWith("c,d");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void strayQuotesInATsvAreTextUnlessTheyMakeAValidRecord(int rowsBefore) throws IOException {
    String start = "title\tyear\n" + "a\t1\n".repeat(rowsBefore);
    assertThat(Read.of("t.tsv", start + "\"Open\t1\nPlain\t2\n").lines())
        .endsWith("\"Open|1", "Plain|2");
    assertThat(Read.of("t.tsv", start + "\"Al\" Lee\t1\nb\t\"2\n").lines())
        .endsWith("\"Al\" Lee|1", "b|\"2");
    assertThat(Read.of("t.tsv", start + "\"two\nlines\"\t3\n").lines()).endsWith("two\nlines|3");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void twoStrayQuotesThatWouldJoinRowsOfATsvAreAnError(int rowsBefore) throws IOException {
    String text =
        "title\tyear\n" + "a\t1\n".repeat(rowsBefore) + "\"Open\t1\n\nPlain\t2\n12\"\t3\n";
    assertThatThrownBy(() -> Read.of("t.tsv", text))
        .hasMessageStartingWith("t.tsv, line " + (rowsBefore + 2) + ": quotes join lines")
        .hasMessageContainingAll("'quoting none'", "'quoting doubled'");
    assertThat(tsv(Quoting.NONE, text).lines()).endsWith("\"Open|1", "Plain|2", "12\"|3");
    assertThat(tsv(Quoting.DOUBLED, text).lines()).endsWith("Open\t1\n\nPlain\t2\n12|3");
  }

  @Test
  void soAreTheyInItsOnlyColumn() {
    assertThatThrownBy(() -> Read.of("t.tsv", "title\n\"Open\nPlain\n12\"\n", "title"))
        .hasMessageStartingWith("t.tsv, line 2: quotes join lines");
  }

  @Test
  void aTsvThatHasShownItsQuotingIsBelieved() throws IOException {
    assertThat(Read.of("t.tsv", "id\tcode\n1\t\"a\nb\"\n2\t\"c\n\td\"\n").lines())
        .containsExactly("1|a\nb", "2|c\n\td");
  }

  private static Read tsv(Quoting quoting, String text) throws IOException {
    var settings =
        new InputSettings(null, null, null, quoting, null, List.of(), null, false, 1, null);
    return Read.of(Read.source("t.tsv", text), settings, Selection.all(), Read.WHOLE);
  }

  private static Read withHeader(boolean hasHeader, String text) throws IOException {
    var settings =
        new InputSettings(null, null, null, null, hasHeader, List.of(), null, false, 1, null);
    return Read.of(Read.source("t.csv", text), settings, Selection.all(), Read.WHOLE);
  }
}
