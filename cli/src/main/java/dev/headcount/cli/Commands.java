package dev.headcount.cli;

import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The commands there are. A command's {@code footer} holds its examples. */
@Command(
    name = "headcount",
    description = "Count distinct values in kilobytes.",
    footer = {
      "  headcount count --field 1 access.log",
      "  headcount count --column user_id --by country events.csv",
      "  headcount count --help"
    })
final class Commands {
  private static final List<String> NAMES =
      List.of(
          "count",
          "profile",
          "top",
          "dedupe",
          "merge",
          "inspect",
          "overlap",
          "accuracy",
          "serve",
          "migrate",
          "visitors",
          "completion");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Commands() {}

  /** A parser for these arguments. It knows only the command they name, which starts sooner. */
  static CommandLine parserFor(String... args) {
    var parser = new CommandLine(new Commands());
    for (String name : args.length > 0 && NAMES.contains(args[0]) ? List.of(args[0]) : NAMES) {
      Optional<Class<?>> type = create(name);
      if (type.isPresent()) {
        parser.addSubcommand(type.get());
      }
    }
    style(parser);
    // A file may be called @something.
    return parser.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
  }

  /** The command {@code name} is the class {@code NameCommand}, where this build has it. */
  private static Optional<Class<?>> create(String name) {
    String type = Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Command";
    return Optional.ofNullable(
        Class.forName(Commands.class.getModule(), "dev.headcount.cli." + type));
  }

  private static void style(CommandLine command) {
    command
        .getCommandSpec()
        .usageMessage()
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .width(100)
        .parameterListHeading("%n")
        .optionListHeading("%nOptions:%n")
        .commandListHeading("%nCommands:%n")
        .footerHeading("%nExamples:%n");
    for (CommandLine subcommand : command.getSubcommands().values()) {
      style(subcommand);
    }
  }
}
