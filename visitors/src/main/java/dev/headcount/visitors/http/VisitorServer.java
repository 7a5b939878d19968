package dev.headcount.visitors.http;

import dev.headcount.input.time.TimeException;
import dev.headcount.sketch.Estimate;
import dev.headcount.visitors.Filter;
import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.Measure;
import dev.headcount.visitors.Span;
import dev.headcount.visitors.Visits;
import dev.headcount.visitors.query.Query;
import dev.headcount.visitors.query.Ranking;
import dev.headcount.visitors.query.Reports;
import dev.headcount.visitors.store.Dimensions;
import dev.headcount.visitors.store.VisitorStore;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinException;
import java.io.Closeable;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the dashboard and the HTTP API over a source of visits. Only a store takes events. */
public final class VisitorServer implements Closeable {
  /** The largest filter fits in a URL, with each of its bytes percent-encoded. */
  private static final int MAX_HEADER_BYTES =
      8192 + 3 * Filter.MAX_VALUES * (Dimensions.MAX_NAME_LENGTH + Dimensions.MAX_VALUE_BYTES);

  /** A longer one would delay the start, and gain nothing. */
  private static final String WARM_UP_RANGE = "30d";

  static final String EVENTS = "/api/events";

  static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private final Visits.Source source;
  private final Clock clock;
  private final Access access;
  private final Advice advice;
  private final InetAddress address;
  private final @Nullable Inbox inbox;
  private final Api api;
  private final Thread warmUp = new Thread(this::warmUp, "warm-up");
  private final Metrics metrics = new Metrics();
  private final Javalin javalin;

  private VisitorServer(
      Visits.Source source, Clock clock, Access access, Advice advice, InetAddress address) {
    this.advice = advice;
    this.source = source;
    this.clock = clock;
    this.access = access;
    this.address = address;
    inbox = source instanceof VisitorStore store ? new Inbox(store, clock) : null;
    api = new Api(source, clock, inbox);
    if (inbox != null) {
      warmUp.start();
    }
    javalin = Javalin.create(this::configure);
  }

  /** Whether an address may be opened with these tokens. Without any, only loopback may. */
  public static boolean mayListen(InetAddress address, Tokens tokens) {
    return address.isLoopbackAddress() || !tokens.isEmpty();
  }

  /** Starts listening; port 0 takes any free one. */
  public static VisitorServer start(
      Visits.Source source, InetSocketAddress address, Tokens tokens, Advice advice, Clock clock)
      throws IOException {
    if (!mayListen(address.getAddress(), tokens)) {
      throw new InvalidRequestException("any address but loopback needs a token");
    }
    var server = new VisitorServer(source, clock, new Access(tokens), advice, address.getAddress());
    String host = address.getAddress().getHostAddress();
    try {
      server.javalin.start(host, address.getPort());
    } catch (JavalinException e) {
      server.close();
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new IOException(
          "cannot listen on " + host + ":" + address.getPort() + ": " + cause.getMessage(), e);
    }
    return server;
  }

  /** Where the dashboard is. */
  public URI url() {
    String host = address.getHostAddress();
    if (address instanceof Inet6Address) {
      host = address.isLoopbackAddress() ? "[::1]" : "[" + host + "]";
    }
    return URI.create("http://" + host + ":" + javalin.port() + "/");
  }

  @Override
  public void close() {
    javalin.stop();
    try {
      warmUp.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Has the JIT compile a ranking's loops while Jetty starts, which leaves a core idle. */
  private void warmUp() {
    try {
      source.read(
          visits -> {
            Instant end = visits.extentAt(clock.instant()).map(Span::to).orElseGet(clock::instant);
            var latest =
                new Query(WARM_UP_RANGE, end.toString(), null, null, Estimate.DEFAULT_CONFIDENCE);
            var pages = new Ranking.Choice(Dimensions.PAGE, Measure.PEOPLE, "", 0, 100);
            return new Reports(visits, clock).top(latest, pages);
          });
    } catch (IOException | InvalidRequestException e) {
      // A request that meets the same failure will report it.
    }
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.http.maxRequestSize = Api.MAX_BODY_BYTES;
    // Jetty would take a token for an earlier one on the same connection that differs only in case.
    config.jetty.modifyHttpConfiguration(http -> http.setHeaderCacheCaseSensitive(true));
    config.jetty.modifyHttpConfiguration(http -> http.setRequestHeaderSize(MAX_HEADER_BYTES));
    if (inbox != null) {
      var posts = new SmallPosts(inbox, access, metrics);
      config.jetty.modifyServer(jetty -> jetty.insertHandler(posts));
    }
    RoutesConfig routes = config.routes;
    routes.before(request -> HEADERS.forEach(request::header));
    routes.after(request -> metrics.countResponse(request.statusCode()));
    Dashboard.addTo(routes);
    routes.get("/healthz", this::health);
    routes.get("/metrics", forReaders(this::metrics));
    Map.<String, Handler>of(
            "/api/status", request -> api.status(request, advice, access.mayPost(request::header)),
            "/api/zones", api::zones,
            "/api/visitors", api::visitors,
            "/api/rolling", api::rolling,
            "/api/top", api::top,
            "/api/returning", api::returning,
            "/api/sketch", api::sketch)
        .forEach(
            (path, handler) -> {
              routes.get(path, forReaders(handler));
              routes.post(path, forReaders(handler));
            });
    routes.post(
        EVENTS,
        request -> {
          access.requireOwner(request);
          api.events(request);
        });
    Stream.of(
            HttpResponseException.class,
            TimeException.class,
            InvalidRequestException.class,
            IOException.class)
        .forEach(kind -> routes.exception(kind, (e, request) -> Answer.of(e).sendTo(request)));
  }

  private Handler forReaders(Handler handler) {
    return request -> {
      access.requireReader(request);
      handler.handle(request);
    };
  }

  /** Needs no token, so it tells nothing of the cause. */
  private void health(Context request) {
    try {
      source.read(Visits::revision);
      request.result("ok\n");
    } catch (IOException e) {
      request.status(HttpStatus.SERVICE_UNAVAILABLE).result("cannot read the visits\n");
    }
  }

  private void metrics(Context request) throws IOException {
    String text = source.read(visits -> metrics.render(visits, clock, api.acceptedEvents()));
    request.contentType(Metrics.CONTENT_TYPE).result(text);
  }
}
