package dev.headcount.visitors;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ColorScheme;
import dev.headcount.remote.RedisUrl;
import dev.headcount.testkit.Prerequisites;
import dev.headcount.testkit.RealRedis;
import dev.headcount.visitors.keys.DailyKeys;
import dev.headcount.visitors.keys.KeyPattern;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** The page in a real browser. No test may see a script error or a request to elsewhere. */
class DashboardTest extends ServerFixture {
  private static Playwright playwright;
  private static Browser browser;

  private final List<String> faults = new ArrayList<>();
  private Page page;

  @BeforeAll
  static void launch() {
    Path chromium = Prerequisites.program("chromium");
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(chromium)
                    .setArgs(
                        List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync")));
    PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
  }

  @AfterAll
  static void quit() {
    if (playwright != null) {
      playwright.close();
    }
  }

  @BeforeEach
  void openPage() throws IOException {
    serve(store, null);
    page = browser.newPage(new Browser.NewPageOptions().setTimezoneId("America/Los_Angeles"));
    page.onPageError(faults::add);
    page.onRequest(
        request -> {
          if (!request.url().startsWith("http://127.0.0.1:")
              && !request.url().startsWith("data:")) {
            faults.add(request.url());
          }
        });
  }

  @AfterEach
  void closePage() {
    page.close();
    Assertions.assertThat(faults).isEmpty();
  }

  @Test
  void anEmptyStoreSaysWhatToRunAndThenShowsEachEventAsItIsPosted() throws Exception {
    visit("");
    assertThat(page.locator("#empty-store")).isVisible();
    assertThat(page.locator("#empty-store")).containsText("headcount visitors ingest");
    send(posting("{\"visitor\":\"alice\"}"));
    assertThat(page.locator("#today .figure")).hasText("1exact");
    send(posting("{\"visitor\":\"bob\",\"page\":\"/new\"}"));
    assertThat(page.locator("#today .figure")).hasText("2exact");
    assertThat(row("page", "/new")).isVisible();
    assertThat(page.locator("#pulse")).hasText("Live");
  }

  @Test
  void anOldLogOpensOnItsLatestDataAndMarksEstimates() throws IOException {
    add(
        store,
        IntStream.range(0, 2000).mapToObj(n -> "2015-05-17T10:00:00Z " + n).toArray(String[]::new));
    add(store, "2015-05-20T10:00:00Z late", "2098-01-01T00:00:00Z wrong-clock");
    visit("");
    assertThat(page.locator("#pulse")).hasText("Data up to 20 May 2015");
    assertThat(page.locator("#today .figure")).hasText("1exact");
    assertThat(page.locator("#total")).hasText(Pattern.compile("≈[12],\\d{3}±\\d\\.\\d%"));
    assertThat(page.locator("#loyalty")).hasText("Returning–New–");
    page.selectOption("#zone", "Pacific/Kiritimati");
    assertThat(page.locator("#pulse")).hasText("Data up to 21 May 2015");
  }

  @Test
  void rangeZoneAndFilterLiveInTheUrl() throws IOException {
    add(
        store,
        "2025-03-30T20:00:00Z a / mail",
        "2025-03-30T10:00:00Z b / ads",
        "2025-03-20T10:00:00Z c / blog");
    visit("?from=2025-03-30&to=2025-03-30");
    assertTotal("2");
    page.selectOption("#zone", "Asia/Tokyo");
    assertTotal("1");
    page.click("[data-range='30d']");
    assertTotal("3");
    row("channel", "mail").click();
    assertTotal("1");
    row("channel", "blog").click();
    assertTotal("2");
    page.reload();
    assertTotal("2");
    assertThat(page.locator("#zone")).hasValue("Asia/Tokyo");
    assertThat(row("channel", "blog")).hasAttribute("aria-pressed", "true");
    page.goBack();
    assertTotal("1");
    page.click("#filters .link");
    assertTotal("3");
    page.fill("#from", "2025-03-25");
    assertTotal("2");
    assertThat(page.locator("#returning-share")).hasText("0%");
  }

  @Test
  void itWorksByKeyboardAndKeepsTheFocusThroughAnUpdate() throws Exception {
    add(
        store,
        "2025-03-31T01:00:00Z a /a x",
        "2025-03-31T01:00:00Z b /b x",
        "2025-03-29T01:00:00Z c /b x");
    visit("");
    assertTotal("3");
    assertThat(row("page", "/b")).isVisible();
    page.locator("#chart").press("Home");
    assertThat(page.locator("#readout")).containsText(Pattern.compile("29 Mar 2025" + "1 visitor"));
    page.keyboard().press("Tab");
    page.keyboard().press("Enter");
    assertTotal("2");
    send(posting("{\"visitor\":\"d\",\"page\":\"/c\"}"));
    assertThat(row("page", "/c")).isVisible();
    assertThat(row("page", "/b")).isFocused();
  }

  @Test
  void strangersTextStaysTextAndFitsADarkPhone() throws IOException {
    String markup = "/<img/src=x/onerror=alert(1)><b>" + "w".repeat(400);
    add(store, "2025-03-31T01:00:00Z a " + markup + " <script>alert(1)</script>");
    page.setViewportSize(360, 740);
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    visit("");
    row("page", markup).click();
    assertThat(page.locator("#filters .chip")).hasText(markup);
    assertThat(row("channel", "<script>alert(1)</script>")).isVisible();
    assertThat(page.locator("main img, main b, main script")).hasCount(0);
    assertThat(page.locator("body")).hasCSS("background-color", "rgb(12, 14, 23)");
    Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
  }

  @Test
  void aPrivateDashboardAsksForItsToken() throws IOException {
    add(store, "2025-03-31T01:00:00Z a");
    serve(store, "secret");
    visit("");
    page.fill("#token", "wrong");
    page.keyboard().press("Enter");
    assertThat(page.locator("#problem")).isVisible();
    page.fill("#token", "secret");
    page.keyboard().press("Enter");
    assertTotal("1");
    assertThat(page.locator("#problem")).isHidden();
  }

  @Test
  void itSaysWhenALinkIsWrongOrTheServerHasGone() throws IOException {
    add(store, "2025-03-31T01:00:00Z a");
    visit("?zone=Mars");
    assertThat(page.locator("#problem")).containsText("unknown time zone");
    page.selectOption("#zone", "UTC");
    assertTotal("1");
    server.close();
    assertThat(page.locator("#pulse")).hasText("Offline");
  }

  @Test
  void itShowsDailyKeysLive() throws IOException {
    RealRedis redis = closing(RealRedis.start());
    Jedis client = closing(new Jedis("127.0.0.1", redis.port()));
    client.pfadd("uv:2025-03-28", "a", "b");
    client.pfadd("uv:2025-03-31", "a");
    serve(
        new DailyKeys(
            RedisUrl.parse(redis.url()), KeyPattern.parse("uv:{date}"), ZoneOffset.UTC, CLOCK),
        null);
    visit("");
    assertTotal("≈2");
    client.pfadd("uv:2025-03-31", "c");
    assertThat(page.locator("#today .count")).hasText("≈2");
    assertThat(page.locator("#zone")).isDisabled();
  }

  private void visit(String query) {
    page.navigate(server.url() + query);
  }

  private void assertTotal(String figure) {
    assertThat(page.locator("#total .count")).hasText(figure);
  }

  private Locator row(String dimension, String value) {
    return page.locator("[data-dimension=" + dimension + "]")
        .getByTitle(value, new Locator.GetByTitleOptions().setExact(true));
  }
}
