package dev.headcount.cli.files;

import dev.headcount.analysis.DistinctCount;
import dev.headcount.analysis.ForeignValues;
import dev.headcount.analysis.groups.Group;
import dev.headcount.analysis.groups.GroupCounts;
import dev.headcount.analysis.groups.Grouping;
import dev.headcount.analysis.groups.Key;
import dev.headcount.analysis.saved.SavedSketch;
import dev.headcount.analysis.tables.TableKey;
import dev.headcount.cli.console.Action;
import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.UsageException;
import dev.headcount.cli.options.InputOptions;
import dev.headcount.cli.options.WhereOptions;
import dev.headcount.cli.output.OutputOptions;
import dev.headcount.cli.output.Table;
import dev.headcount.cli.saved.SaveOptions;
import dev.headcount.input.Column;
import dev.headcount.input.InputException;
import dev.headcount.input.Selection;
import dev.headcount.sketch.DistinctSketch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "count",
    description = "Count the distinct lines, fields or columns of files.",
    footer = {
      "  headcount count ids.txt",
      "  headcount count --column ip /var/log/nginx",
      "  headcount count --column user_id --by country events.csv.gz",
      "  headcount count --column user_id --where event=buy --by ts:day --save days.parquet lake/",
      "  headcount count --column user.id --save monday.hll events.jsonl",
      "  headcount count --column user_id --sketch postgres --as bigint --save users.hll events.csv"
    })
public final class CountCommand implements Action {
  @Parameters(
      paramLabel = "FILE",
      description = "The files or folders to read. With none, or with -, stdin is read.")
  private List<String> files = new ArrayList<>();

  @Mixin private ColumnOptions value;

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description =
          "Count separately for each value of this column. Times can be grouped by hour, day, week, month or year, as in ts:day. May be repeated.")
  private List<String> by = new ArrayList<>();

  @Mixin private WhereOptions where;
  @Mixin private InputOptions input;
  @Mixin private SketchOptions sketch;
  @Mixin private ForeignOptions other;
  @Mixin private ExactOption exact;
  @Mixin private SaveOptions save;
  @Mixin private OutputOptions output;

  /** Null unless the count is for another system. */
  private @Nullable ForeignValues foreign;

  @Override
  public void run(Terminal terminal) throws IOException {
    foreign = other.values(sketch, value.columns().size(), terminal);
    DistinctSketch blank = foreign == null ? sketch.newSketch() : foreign.newCounter();
    if (foreign != null) {
      save.checkForeign();
    }
    if (by.isEmpty()) {
      save.check(blank.precision());
      count(blank, terminal);
    } else {
      countGroups(exact.ifGiven(blank), terminal);
    }
  }

  private void count(DistinctSketch blank, Terminal terminal) throws IOException {
    DistinctSketch counting = exact.orDefault(blank);
    DistinctCount count =
        input.read(
            files,
            new Selection(value.columns()),
            terminal,
            in -> DistinctCount.of(where.apply(in), counting, foreign));
    terminal.notes(count.notes());
    if (count.empty() > 0
        && count.values() == 0
        && value.columns().get(0) instanceof Column.Field) {
      terminal.note(
          "no row has that field when it is split on spaces; if this is a CSV, give --format csv");
    }
    Terminal results = terminal;
    if (save.isWanted()) {
      SavedSketch saved =
          foreign == null
              ? new SavedSketch.Own(
                  count.sketch().withExactLimit(exact.ifGiven(blank).exactLimit()))
              : new SavedSketch.Foreign(foreign.toSketch(count.sketch(), count.values()));
      results = save.save(saved, count.sketch().isExact(), terminal);
    }
    new CountReport(count, output.confidence()).print(output.format(), results);
  }

  private void countGroups(DistinctSketch blank, Terminal terminal) throws IOException {
    var grouping = new Grouping(keys(), where.zone(), save.isWanted());
    var selected = new Selection(value.columns());
    List<Column> columns = new ArrayList<>(selected.columns());
    List<String> names = new ArrayList<>();
    List<TableKey> tableKeys = new ArrayList<>();
    for (Key key : grouping.keys()) {
      columns.add(selected.columnCalled(key.column()));
      names.add(key.column());
      tableKeys.add(new TableKey(key.column(), key.step(), grouping.zone()));
    }
    save.checkTable(tableKeys);
    GroupCounts counts = readGroups(new Selection(columns), grouping, blank, terminal);
    terminal.notes(counts.notes());
    Terminal results =
        save.saveTable(tableKeys, () -> counts.tableRows().apply(this::saved), terminal);
    new Table<Group>()
        .keys(names, Group::keys)
        .estimate(Group::distinct)
        .number("rows", Group::rows)
        .print(counts.groups(), counts.unsorted(), output.format(), results, counts.threads());
  }

  private GroupCounts readGroups(
      Selection selection, Grouping grouping, DistinctSketch blank, Terminal terminal)
      throws IOException {
    try {
      return input.read(
          files,
          selection,
          terminal,
          in -> GroupCounts.of(where.apply(in), grouping, blank, foreign, output.confidence()));
    } catch (InputException e) {
      String missing = e.unknownColumn();
      if (missing != null && missing.contains(":") && by.contains(missing)) {
        throw new InputException(
            e.getMessage() + "; after a colon, --by takes hour, day, week, month or year", e);
      }
      throw e;
    }
  }

  private List<Key> keys() {
    List<Key> keys = new ArrayList<>();
    Set<String> columns = new HashSet<>();
    for (String text : by) {
      Key key = Key.parse(text);
      if (!columns.add(key.column())) {
        throw new UsageException("--by names '" + key.column() + "' twice");
      }
      keys.add(key);
    }
    return keys;
  }

  private byte[] saved(byte[] counted, long rows) {
    return foreign == null
        ? counted
        : foreign.toSketch(DistinctSketch.fromBytes(counted), rows).toBytes();
  }
}
