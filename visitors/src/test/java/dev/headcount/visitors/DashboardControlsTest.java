package dev.headcount.visitors;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.util.stream.Collectors.joining;

import com.microsoft.playwright.Keyboard;
import com.microsoft.playwright.Locator;
import dev.headcount.input.time.Times;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** The page under a person's hands. */
class DashboardControlsTest extends BrowserFixture {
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
    assertThat(at("#zone")).hasValue("Asia/Tokyo");
    assertThat(at("tbody [aria-pressed=true]")).hasText(new String[] {"blog", "mail"});
    page.goBack();
    assertTotal("1");
    page.click("#filters .link");
    assertTotal("3");
  }

  @Test
  void typedDatesAreOneChoiceAndTheFieldsReturnToTheRangeThatIsShown() throws IOException {
    addMany(20, n -> "2015-05-%02dT10:00:00Z %d".formatted(n + 1, n));
    visit("");
    assertTotal("20");
    int steps = historyLength();
    page.focus("#from");
    type("05182015");
    page.focus("#to");
    type("05192015");
    assertTotal("2");
    assertDates("2015-05-18", "2015-05-19");
    Assertions.assertThat(historyLength()).isEqualTo(steps + 1);
    page.goBack();
    assertTotal("20");
    assertDates("2015-05-01", "2015-05-20");

    page.keyboard().press("Backspace");
    assertThat(at("#objection")).containsText("incomplete");
    page.fill("#from", "2015-05-11");
    assertTotal("10");
    assertDates("2015-05-11", "2015-05-20");

    page.fill("#to", "2015-05-05");
    assertThat(at("#objection")).containsText("ends before it starts");
    page.keyboard().press("Enter");
    assertTotal("1");
    assertDates("2015-05-05", "2015-05-05");
  }

  @Test
  void aZoneCanBeTypedAndTheServerKnowsEveryOneThatIsListed() throws IOException {
    add(store, "2025-03-30T20:00:00Z a");
    visit("");
    assertThat(at("#zone [value='Asia/Kolkata']")).hasCount(1);
    assertTotal("1");
    int steps = historyLength();
    page.focus("#zone");
    type("Asia/Kol");
    assertThat(at("#zone")).hasValue("Asia/Kolkata");
    assertThat(at("#today .count")).hasText("1");
    Assertions.assertThat(historyLength()).isEqualTo(steps + 1);
    List<?> listed = (List<?>) at("#zone option").evaluateAll("all => all.map(one => one.value)");
    Assertions.assertThat(listed).allSatisfy(zone -> Times.zone((String) zone));
  }

  @Test
  void everyValueCanBePagedToFoundAndExported() throws IOException {
    addMany(250, n -> "2025-03-31T01:00:00Z %d /p%03d =cmd".formatted(n, n));
    visit("");
    Locator pages = table("page");
    assertThat(pages.locator(".extent")).hasText("8 of 250");
    pages.getByText("Show more").click();
    assertThat(pages.locator(".extent")).hasText("100 of 250");
    pages.getByText("Next").click();
    assertThat(pages.locator(".extent")).hasText("101–200 of 250");
    pages.getByText("Next").click();
    assertThat(row("page", "/p249")).isVisible();
    assertThat(pages.getByText("Next")).isDisabled();
    Assertions.assertThat(export(pages)).hasSize(251);
    pages.locator("input").focus();
    type("P13");
    assertThat(pages.locator(".extent")).hasText("10 of 10");
    Assertions.assertThat(export(pages)).hasSize(11).last().asString().startsWith("\"/p139\",1,");
    Assertions.assertThat(export(table("channel"))).last().asString().startsWith("\"'=cmd\",250,");
    Assertions.assertThat(export(at("#trend")))
        .anyMatch(line -> line.matches("2025-03-31.01:00.*,250,.*"));
  }

  @Test
  void countriesAreFoundByTheirNamesAndByTheirCodes() throws Exception {
    post(
        Stream.of("DE", "NG", "CI", "CH", "Sweden")
            .map("{'visitor':1,'dimensions':{'country':'%s'}}"::formatted)
            .collect(joining()));
    visit("#search.country=GER");
    assertRows("country", "DEGermany 1 1", "NGNigeria 1 1");
    Assertions.assertThat(export(table("country"))).hasSize(3);
    table("country").locator("input").fill("cote");
    assertThat(table("country").locator("tbody bdi")).hasText(new String[] {"CI"});
    table("country").locator("input").fill("ch");
    assertRows("country", "CHSwitzerland 1 1");
  }

  @Test
  void clicksAndSelectedTextOutlastUpdatesAndRowsStayUnderThePointer() throws Exception {
    add(
        store,
        "2025-03-31T01:00:00Z a /a x",
        "2025-03-31T01:00:00Z b /a x",
        "2025-03-31T01:00:00Z c /b y");
    page.setViewportSize(400, 700);
    visit("");
    assertThat(at("#pulse")).hasText("Live");
    row("channel", "y").hover();
    double place = row("channel", "y").boundingBox().y;
    page.mouse().down();
    post("[{'visitor':'d','page':'/b','channel':'y'},{'visitor':'e','page':'/b','channel':'y'}]");
    assertRows("channel", "x 2 2", "y 3 3");
    page.mouse().up();
    assertTotal("3");
    assertRows("page", "/b 3 3");
    Assertions.assertThat(row("channel", "y").boundingBox().y)
        .isCloseTo(place, Assertions.within(1.0));

    table("channel").locator("td").first().selectText();
    page.mouse().move(0, 0);
    post("{'visitor':'f','page':'/b','channel':'y'}");
    assertRows("channel", "x 2 2", "y 4 4");
    Assertions.assertThat(page.evaluate("String(getSelection()).trim()")).isEqualTo("2");
    page.evaluate("getSelection().empty()");
    assertRows("channel", "y 4 4", "x 2 2");
  }

  @Test
  void itWorksByKeyboardAndKeepsTheFocusWhenRowsChangePlaces() throws Exception {
    add(
        store,
        "2025-03-31T01:00:00Z a /a x",
        "2025-03-31T01:00:00Z b /b x",
        "2025-03-29T01:00:00Z c /b x");
    visit("#by=day");
    assertRows("page", "/b 2 2", "/a 1 1");
    at("#chart").press("Home");
    assertThat(at("#readout")).containsText("29 Mar 2025 People: 1");
    page.evaluate(
        "addEventListener('keydown', event => { window.isTaken = event.defaultPrevented; })");
    page.keyboard().press("Alt+ArrowRight");
    Assertions.assertThat(page.evaluate("isTaken")).isEqualTo(false);
    at("button[value='/b']").press("Enter");
    assertTotal("2");
    post("[{'visitor':'d','page':'/a'},{'visitor':'e','page':'/a'}]");
    assertRows("page", "/a 3 3", "/b 2 2");
    assertThat(at("button[value='/b']")).isFocused();
  }

  @Test
  void theLongestFilterFitsInALink() throws IOException {
    String start = "/" + "é".repeat(250);
    addMany(101, n -> "2025-03-31T01:00:00Z " + n + " " + start + n + " x");
    visit(
        "#dimension=page"
            + IntStream.range(0, 100).mapToObj(n -> "&value=" + start + n).collect(joining()));
    assertTotal("100");
    assertRows("channel", "x 100 100");
  }

  /** Slowly enough for the page to answer between two keys. */
  private void type(String keys) {
    page.keyboard().type(keys, new Keyboard.TypeOptions().setDelay(120));
  }

  private void assertDates(String from, String to) {
    assertThat(at("#from")).hasValue(from);
    assertThat(at("#to")).hasValue(to);
  }

  private int historyLength() {
    return (Integer) page.evaluate("history.length");
  }
}
