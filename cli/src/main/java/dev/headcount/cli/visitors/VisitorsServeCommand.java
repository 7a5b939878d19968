package dev.headcount.cli.visitors;

import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.Text;
import dev.headcount.cli.console.UsageException;
import dev.headcount.cli.options.InputOptions;
import dev.headcount.cli.options.Secrets;
import dev.headcount.remote.RedisUrl;
import dev.headcount.visitors.Visits;
import dev.headcount.visitors.client.Countries;
import dev.headcount.visitors.http.Advice;
import dev.headcount.visitors.http.Tokens;
import dev.headcount.visitors.http.VisitorServer;
import dev.headcount.visitors.ingest.Follower;
import dev.headcount.visitors.ingest.Ingest;
import dev.headcount.visitors.keys.DailyKeys;
import dev.headcount.visitors.keys.KeyPattern;
import dev.headcount.visitors.store.VisitorStore;
import dev.headcount.visitors.upkeep.Upkeep;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serve the dashboard and the HTTP API, from a store or from daily Redis keys.",
    footer = {
      "  headcount visitors serve --store site.db --follow /var/log/nginx/access.log",
      "  HEADCOUNT_TOKEN=... headcount visitors serve --store site.db --bind 0.0.0.0",
      "  headcount visitors serve --redis redis://localhost --keys 'uv:{date}'"
    })
final class VisitorsServeCommand implements VisitorsAction {
  private static final long STOP_SECONDS = 5;

  private final Clock clock = Clock.systemUTC();
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final CountDownLatch stopped = new CountDownLatch(1);

  @Option(
      names = "--store",
      paramLabel = "PATH",
      description = "The file that keeps the counts. It is created if it is missing.")
  private @Nullable Path file;

  @Option(
      names = "--follow",
      paramLabel = "FILE",
      description =
          "Read this log and its rotated files, and keep reading as it grows; may be"
              + " repeated.")
  private List<Path> logs = new ArrayList<>();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port to listen on (default 8080); 0 picks a free one.")
  private int port = 8080;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description =
          "The address to listen on (default 127.0.0.1). Any address but loopback needs a"
              + " token.")
  private String bind = "127.0.0.1";

  @Option(
      names = "--token",
      paramLabel = "SECRET",
      parameterConsumer = Secrets.Verbatim.class,
      description =
          "The secret that clients must send. Set HEADCOUNT_TOKEN to keep it off the"
              + " command line. HEADCOUNT_READ_TOKEN sets a second token that cannot post events.")
  private @Nullable String token = System.getenv("HEADCOUNT_TOKEN");

  @Option(
      names = "--redis",
      paramLabel = "URL",
      description =
          "Show the daily PFADD keys of this server instead of a store. The keys are only"
              + " read. Put its password in HEADCOUNT_REDIS_PASSWORD.")
  private @Nullable String redis;

  @Option(
      names = "--keys",
      paramLabel = "PATTERN",
      description =
          "How those keys are named, such as 'uv:{date}', 'uv:{date:yyyyMMdd}' or"
              + " 'uv:{date}:{campaign}'. Their dates are in --zone.")
  private @Nullable String keys;

  @Mixin private VisitOptions visits;
  @Mixin private InputOptions input;

  @Override
  public void perform(Terminal terminal) throws IOException, InterruptedException {
    InetSocketAddress address = address();
    if (file != null && redis == null && keys == null) {
      Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
      try {
        checkLogs(terminal);
        Path path = file;
        visits.withStore(path, terminal, store -> serveStore(store, path, address, terminal));
      } finally {
        stopped.countDown();
      }
    } else if (file == null && logs.isEmpty() && redis != null && keys != null) {
      serveKeys(redis, KeyPattern.parse(keys), address, terminal);
    } else {
      throw new UsageException(
          "give either --store, or --redis and --keys; --follow needs --store");
    }
  }

  private void checkLogs(Terminal terminal) throws IOException {
    for (Path log : logs) {
      if (!Files.exists(log)) {
        terminal.note("waiting for " + log + ", which does not exist");
      } else if (!Files.isRegularFile(log) || !Files.isReadable(log)) {
        throw new IOException(log + ": --follow needs a regular file that it may read");
      }
    }
  }

  private void serveStore(
      VisitorStore store, Path path, InetSocketAddress address, Terminal terminal)
      throws IOException, InterruptedException {
    Countries countries = visits.countries();
    Consumer<String> notes = note -> terminal.err().println(Text.printable(note));
    List<Follower> followers = new ArrayList<>();
    for (Path log : logs) {
      var ingest = new Ingest(store, input.settings(), visits.columns(), countries);
      followers.add(new Follower(ingest, log, clock, notes));
    }
    try (var upkeep = new Upkeep(followers, visits.retention(store), clock, notes);
        var server =
            start(
                store,
                address,
                new Advice(upkeep::problems, () -> FirstCommands.ingest(path, logs)))) {
      announce(server, terminal);
      upkeep.runUntil(stopping);
    }
  }

  /** Lets Ctrl-C close the store, which leaves it one file that can be copied. */
  private void stop() {
    stopping.countDown();
    try {
      stopped.await(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void serveKeys(
      String url, KeyPattern pattern, InetSocketAddress address, Terminal terminal)
      throws IOException, InterruptedException {
    ZoneId zone = Objects.requireNonNullElseGet(visits.zone(), ZoneId::systemDefault);
    RedisUrl keyServer = parse(url);
    var source = new DailyKeys(keyServer, pattern, zone, clock);
    if (source.read(days -> days.extent(clock.instant())).isEmpty()) {
      pattern.refuseUnknownPlaceholders();
      terminal.note("no key is named like " + keys + " yet");
    }
    if (visits.zone() == null) {
      terminal.note(
          "reading the keys' dates in the time zone " + zone + "; --zone chooses another");
    }
    Supplier<String> pfadd =
        () -> FirstCommands.pfadd(keyServer, pattern.exampleOf(LocalDate.now(zone)));
    try (VisitorServer server = start(source, address, new Advice(List::of, pfadd))) {
      announce(server, terminal);
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  private InetSocketAddress address() {
    if (port < 0 || port > 0xffff) {
      throw new UsageException("--port must be from 0 to 65535");
    }
    var address = new InetSocketAddress(bind, port);
    if (address.isUnresolved()) {
      throw new UsageException(
          "--bind: cannot find the host " + bind + "; give an address of this machine");
    }
    if (!VisitorServer.mayListen(address.getAddress(), tokens())) {
      throw new UsageException(
          "listening on "
              + address.getAddress().getHostAddress()
              + " needs a token; set HEADCOUNT_TOKEN");
    }
    return address;
  }

  private Tokens tokens() {
    return new Tokens(token, System.getenv("HEADCOUNT_READ_TOKEN"));
  }

  private VisitorServer start(Visits.Source source, InetSocketAddress address, Advice advice)
      throws IOException {
    return VisitorServer.start(source, address, tokens(), advice, clock);
  }

  private static RedisUrl parse(String url) throws IOException {
    try {
      return Secrets.server(url, null, "HEADCOUNT_REDIS_PASSWORD");
    } catch (IllegalArgumentException e) {
      throw new UsageException("--redis: " + e.getMessage());
    }
  }

  private static void announce(VisitorServer server, Terminal terminal) throws IOException {
    terminal.println("The dashboard is at " + server.url());
    terminal.out().flush();
  }
}
