package dev.headcount.visitors;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.headcount.remote.RedisUrl;
import dev.headcount.testkit.Golden;
import dev.headcount.testkit.Prerequisites;
import dev.headcount.testkit.RealRedis;
import dev.headcount.visitors.keys.DailyKeys;
import dev.headcount.visitors.keys.KeyPattern;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** What the page says about its figures. */
class DashboardTest extends BrowserFixture {
  @Test
  void anEmptyStoreSaysWhatToRunAndThenShowsEachEventAsItIsPosted() throws Exception {
    Prerequisites.program("curl");
    visit("");
    assertThat(at("#first-command")).hasText("headcount visitors ingest access.log");
    Process pasted = new ProcessBuilder("sh", "-c", at("#post-command").textContent()).start();
    Assertions.assertThat(pasted.waitFor()).isZero();
    assertThat(at("#today .figure")).hasText("1exact");
    post("{'visitor':'bob','page':'/new'}");
    assertThat(at("#today .figure")).hasText("2exact");
    assertThat(row("page", "/new")).isVisible();
    assertThat(at("#pulse")).hasText("Live");
  }

  @Test
  void anOldLogOpensOnItsLatestDataAndMarksEstimatesAndWhatIsLeftOut() throws IOException {
    addMany(2000, n -> "2015-05-17T10:00:00Z " + n);
    add(store, "2015-05-20T10:00:00Z late", "2098-01-01T00:00:00Z wrong-clock");
    visit("");
    assertThat(at("#pulse")).hasText("Data up to 20 May 2015");
    assertThat(at("#today .figure")).hasText("1exact");
    assertThat(at("#total")).hasText(Pattern.compile("≈[12],\\d{3}±\\d\\.\\d%"));
    assertThat(at("#trend .note")).containsText("misdated: the visits of 1 Jan 2098");
    assertThat(at("#comparison")).hasText("The period before is not stored");
    page.selectOption("#zone", "Pacific/Kiritimati");
    assertThat(at("#pulse")).hasText("Data up to 21 May 2015");
  }

  @Test
  void peopleLeadAndRankUntilAllClientsAreChosen() throws Exception {
    post(
        "[{'visitor':'ann','page':'/read','dimensions':{'country':'DE'}},"
            + "{'visitor':'x','page':'/feed','bot':true},{'visitor':'y','page':'/feed','bot':true}]");
    visit("");
    assertTotal("1");
    assertRows("page", "/read 1 1", "/feed 0 2");
    assertRows("country", "DEGermany 1 1");
    at("#count").getByText("All clients").click();
    assertTotal("3");
    assertThat(at("#trend h2")).hasText("All clients");
    assertThat(at("#today .count")).hasText("3");
    assertRows("page", "/feed 2 2", "/read 1 1");
  }

  @Test
  void visitsStoredWithoutPeopleShowAllClientsAndSaySo() throws Exception {
    byte[] released = Golden.bytes("store-1-merged.db", () -> new byte[0]);
    serve(closing(VisitorStore.open(Files.write(folder.resolve("old.db"), released))), null);
    post("{'visitor':'ann','page':'/'}");
    visit("#range=all");
    assertThat(at("#trend h2")).hasText("All clients");
    assertTotal("453");
    assertThat(at("#trend")).containsText("People are counted from");
    assertThat(table("page").locator("thead")).containsText("All clients");
    assertThat(table("page")).containsText("(other) holds the rarest values");
    page.click("[data-range='7d']");
    assertThat(at("#trend h2")).hasText("People");
    assertTotal("1");
  }

  @Test
  void aChannelRanksThePagesAndEachCardSaysWhatItCovers() throws Exception {
    add(
        store,
        "2025-03-30T01:00:00Z early /b mail",
        "2025-03-31T01:00:00Z a /a ads",
        "2025-03-31T01:00:00Z b /a ads",
        "2025-03-31T01:00:00Z c /b mail",
        "2025-03-31T01:00:00Z d /a ads");
    visit("#range=24h");
    assertTotal("4");
    assertThat(at("#trend .coverage")).hasText("30 Mar, 12:15 – 31 Mar, 12:15");
    row("channel", "mail").click();
    assertRows("page", "/b 2 2");
    var filtered = Pattern.compile("30.+31 Mar 2025\\s+Whole days\\s+Only channel mail");
    assertThat(at("#trend .coverage")).containsText(filtered);
    assertThat(at("#loyalty .coverage")).containsText(filtered);
    assertThat(table("page").locator(".coverage")).containsText(filtered);
    assertThat(table("channel")).containsText("Not filtered");
    assertThat(at("#today")).containsText("Not filtered");
    visit("#dimension=page&value=/a");
    assertRows("channel", "ads 3 3");
    visit("#dimension=page&value=/typo");
    assertThat(at("#trend")).containsText("No stored day has the page /typo");
  }

  @Test
  void theHeadlineIsSetAgainstThePeriodBeforeIfThatIsStored() throws IOException {
    add(store, "2025-03-20T00:00:00Z first", "2025-03-31T00:00:00Z last");
    addMany(4, n -> "2025-03-21T10:00:00Z " + n);
    addMany(5, n -> "2025-03-22T10:00:00Z " + (n + 2));
    addMany(5000, n -> "2025-03-23T10:00:00Z " + n);
    addMany(5010, n -> "2025-03-24T10:00:00Z " + n);
    visit("#from=2025-03-22&to=2025-03-22&by=day");
    assertThat(at("#comparison")).hasText("▲ 25% against 21 Mar 2025");
    assertThat(at("#share")).hasText("40% came back");
    at("#chart").press("Home");
    assertThat(at("#readout .before"))
        .containsText(Pattern.compile("Before: 4 ·\\s+Fri,? 21 Mar 2025"));
    visit("#from=2025-03-24&to=2025-03-24");
    assertThat(at("#comparison")).containsText("No clear change");
    assertThat(at("#share")).containsText(Pattern.compile("≈\\d+% came back\\s+\\d+% to \\d+%"));
    visit("#from=2025-03-21&to=2025-03-22");
    assertThat(at("#comparison")).hasText("The period before is only partly stored");
    assertThat(at("#loyalty")).containsText("only partly stored");
    assertThat(at("#share")).hasText("Cannot tell");
    assertThat(at("#loyalty .count")).hasCount(0);
  }

  @Test
  void aFewReturningAmongVeryManyCannotBeTold() throws IOException {
    addMany(200_000, n -> "2025-03-29T00:00:00Z " + n);
    addMany(300, n -> "2025-03-30T10:00:00Z " + (199_970 + n));
    visit("#from=2025-03-30&to=2025-03-30");
    assertThat(at("#share")).hasText("Cannot tell");
    assertThat(at("#loyalty dd").first()).hasText(Pattern.compile("\\d+ to \\d+"));
  }

  @Test
  void aPeriodThatTheRangeCutsIsMarked() throws IOException {
    add(store, "2025-03-29T00:00:00Z a", "2025-03-30T12:05:00Z b", "2025-03-31T12:00:00Z c");
    visit("#range=24h");
    assertThat(at(".legend .dots")).isVisible();
    at("#chart").press("Home");
    assertThat(at("#readout .cut")).hasText("Only 30 Mar, 12:15 – 30 Mar, 13:00");
    at("#chart").press("ArrowRight");
    assertThat(at("#readout")).containsText("13:00");
    assertThat(at("#readout .cut")).hasCount(0);
  }

  @Test
  void theAxisKeepsItsDatesThroughAClockChangeAndGivesWeeksTheirYears() throws IOException {
    add(store, "2024-12-01T00:00:00Z a", "2025-03-31T00:00:00Z b");
    page.addInitScript(
        """
        window.labels = new Set();
        const { fillText } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
          labels.add(text);
          fillText.call(this, text, ...place);
        };""");
    visit("#from=2025-03-06&to=2025-03-12&by=hour&zone=America/New_York");
    page.waitForFunction(
        "() => ['8 Mar', '9 Mar', '10 Mar', '12 Mar'].every(day => labels.has(day))");
    visit("#from=2024-12-23&to=2025-01-12&by=week");
    page.waitForFunction("() => labels.has('30 Dec 2024') && labels.has('6 Jan 2025')");
  }

  @Test
  void aSinglePeriodIsABar() throws IOException {
    addMany(4, n -> "2025-03-30T00:00:00Z " + n);
    visit("#from=2025-03-30&to=2025-03-30&by=day");
    awaitBar();
  }

  @Test
  void aNewStoresChartStartsAsABarAndGrowsFromItsFirstHour() throws Exception {
    addMany(4, n -> "2025-03-31T12:00:00Z " + n);
    visit("");
    assertThat(at("[data-range='24h']")).hasAttribute("aria-pressed", "true");
    awaitBar();
    post("{'visitor':'early','time':'2025-03-31T10:00:00Z'}");
    assertTotal("5");
    at("#chart").press("Home");
    assertThat(at("#readout")).containsText("10:00 People: 1");
  }

  private void awaitBar() {
    page.waitForFunction(
        """
        () => {
          const canvas = document.querySelector('#chart canvas');
          const isPainted = (x, y) => canvas.getContext('2d').getImageData(x, y, 1, 1).data[3] > 0;
          return canvas?.width > 0 && isPainted(canvas.width / 2 + 40, 160) && !isPainted(100, 160);
        }""");
  }

  @Test
  void strangersTextStaysTextAndLongValuesShowWholeOnADarkPhone() throws IOException {
    String markup = "/<img/src=x/onerror=alert(1)><b>" + "w".repeat(400);
    add(store, "2025-03-31T01:00:00Z a " + markup + " <script>alert(1)</script>");
    addMany(2000, n -> "2025-03-31T01:00:00Z " + n);
    page.setViewportSize(320, 640);
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    visit("");
    row("page", markup).click();
    assertThat(at("#filters .chip")).hasText(markup);
    assertThat(table("channel")).containsText("Only page " + markup);
    assertThat(row("channel", "<script>alert(1)</script>")).isVisible();
    assertThat(at("main img, main b, main script")).hasCount(0);
    assertThat(at("body")).hasCSS("background-color", "rgb(12, 14, 23)");
    Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(320);
    Assertions.assertThat(row("page", markup).boundingBox().width).isLessThan(320);
    Assertions.assertThat(row("page", markup).boundingBox().height).isGreaterThan(200);
    var badge = at("#today .badge").boundingBox();
    Assertions.assertThat(badge.y + badge.height)
        .isLessThanOrEqualTo(at("#today .aside").boundingBox().y);
  }

  /** The formula and the ratio of 4.5 are those of WCAG 2 for text of ordinary size. */
  @ParameterizedTest
  @EnumSource(names = {"LIGHT", "DARK"})
  void everySignOfAnEstimateStandsOutFromItsCard(ColorScheme scheme) throws IOException {
    addMany(5000, n -> "2025-03-31T00:00:00Z " + n + " / mail");
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
    visit("");
    assertThat(at("#today .count .about")).hasCSS("opacity", "1");
    assertThat(table("page").locator(".about").first()).isVisible();
    Object lowest =
        at(".about")
            .evaluateAll(
                """
                signs => {
                  const linear = part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4;
                  const luminances = css => [...css.matchAll(/rgb\\((\\d+), (\\d+), (\\d+)\\)/g)].map(([, r, g, b]) =>
                    0.2126 * linear(r / 255) + 0.7152 * linear(g / 255) + 0.0722 * linear(b / 255) + 0.05);
                  return Math.min(...signs.flatMap(sign => {
                    const [ink] = luminances(getComputedStyle(sign).color);
                    return luminances(getComputedStyle(sign.closest('.card')).background)
                      .map(ground => Math.max(ink / ground, ground / ink));
                  }));
                }""");
    Assertions.assertThat(((Number) lowest).doubleValue()).isBetween(4.5, 21.0);
  }

  @Test
  void itFollowsDailyKeysAndTheirCampaignsPastAKeyThatIsNoSketch() throws IOException {
    RealRedis redis = closing(RealRedis.start());
    Jedis client = closing(new Jedis("127.0.0.1", redis.port()));
    client.set("uv:2025-03-29:spring", "text");
    client.pfadd("uv:2025-03-30:spring", "a", "b");
    client.pfadd("uv:2025-03-31:winter", "a");
    var keys = KeyPattern.parse("uv:{date}:{campaign}");
    serve(new DailyKeys(RedisUrl.parse(redis.url()), keys, ZoneOffset.UTC, CLOCK), null);
    visit("");
    assertTotal("≈2");
    assertThat(at("#problems")).containsText("uv:2025-03-29:spring");
    client.pfadd("uv:2025-03-30:spring", "c");
    assertTotal("≈3");
    assertRows("campaign", "spring ≈3", "winter ≈1");
    row("campaign", "winter").click();
    assertTotal("≈1");
    assertThat(at("#zone")).isDisabled();
  }
}
