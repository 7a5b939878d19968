package dev.headcount.visitors.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.headcount.input.time.TimeException;
import dev.headcount.input.time.Times;
import dev.headcount.sketch.ValueHash;
import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.VisitTimes;
import dev.headcount.visitors.store.Dimensions;
import java.io.CharConversionException;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a posted body: one JSON object, an array of them, or one on each line. */
final class EventParser {
  private static final JsonFactory JSON = new JsonFactory();

  private final JsonParser json;
  private final ZoneId zone;
  private final Instant now;

  /** The store checks these too, but only after it has made a column for each. */
  private final Set<String> dimensionNames = new HashSet<>();

  private EventParser(JsonParser json, ZoneId zone, Instant now) {
    this.json = json;
    this.zone = zone;
    this.now = now;
  }

  /**
   * All the events of a body, or an error that names the first bad one.
   *
   * @param zone the zone of a time that names none
   * @param now the time of an event that has none
   */
  static List<Event> parse(byte[] body, ZoneId zone, Instant now) throws IOException {
    List<Event> events = new ArrayList<>();
    try (JsonParser json = JSON.createParser(body)) {
      var parser = new EventParser(json, zone, now);
      if (json.nextToken() == null) {
        throw new InvalidRequestException("the body is empty");
      }
      do {
        if (json.hasToken(JsonToken.START_ARRAY)) {
          while (json.nextToken() != JsonToken.END_ARRAY) {
            events.add(parser.event());
          }
        } else {
          events.add(parser.event());
        }
      } while (json.nextToken() != null);
    } catch (JsonProcessingException | CharConversionException e) {
      throw new InvalidRequestException("event " + (events.size() + 1) + ": not valid JSON");
    } catch (InvalidRequestException | TimeException e) {
      throw new InvalidRequestException("event " + (events.size() + 1) + ": " + e.getMessage());
    }
    return events;
  }

  private Event event() throws IOException {
    requireObject("an event");
    String visitor = "";
    String time = "";
    boolean isBot = false;
    Map<String, String> values = new HashMap<>();
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      switch (field) {
        case "visitor" -> visitor = text(field);
        case "time" -> time = text(field);
        case "bot" -> isBot = truth(field);
        case Dimensions.PAGE, Dimensions.CHANNEL -> values.put(field, text(field));
        case "dimensions" -> dimensions(values);
        default ->
            throw new InvalidRequestException(
                "unknown field \"" + field + "\"; put your own under \"dimensions\"");
      }
    }
    if (visitor.isEmpty()) {
      throw new InvalidRequestException("\"visitor\" is missing");
    }
    long second = (time.isEmpty() ? now : Times.parse(time, zone)).getEpochSecond();
    return new Event(VisitTimes.require(second), ValueHash.of(visitor), isBot, values);
  }

  private void dimensions(Map<String, String> values) throws IOException {
    requireObject("\"dimensions\"");
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      if (name.isEmpty()) {
        throw new InvalidRequestException("a dimension needs a name");
      } else if (Dimensions.isHidden(name)) {
        throw new InvalidRequestException("that dimension name is reserved; choose another");
      } else if (!dimensionNames.contains(name)) {
        Dimensions.requireRoom(dimensionNames, name);
        dimensionNames.add(name);
      }
      values.put(name, text(name));
    }
  }

  /** A string, or a number or boolean as written; empty for null. */
  private String text(String field) throws IOException {
    if (!json.currentToken().isScalarValue()) {
      throw new InvalidRequestException("\"" + field + "\" must be text or a number");
    }
    return json.hasToken(JsonToken.VALUE_NULL) ? "" : json.getText();
  }

  private boolean truth(String field) {
    if (!json.currentToken().isBoolean() && !json.hasToken(JsonToken.VALUE_NULL)) {
      throw new InvalidRequestException("\"" + field + "\" must be true or false");
    }
    return json.hasToken(JsonToken.VALUE_TRUE);
  }

  private void requireObject(String what) {
    if (!json.hasToken(JsonToken.START_OBJECT)) {
      throw new InvalidRequestException(what + " must be a JSON object");
    }
  }
}
