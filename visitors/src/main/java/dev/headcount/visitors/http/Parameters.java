package dev.headcount.visitors.http;

import dev.headcount.sketch.Estimate;
import dev.headcount.visitors.Filter;
import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.Measure;
import dev.headcount.visitors.VisitTimes;
import dev.headcount.visitors.query.Query;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A URL's query, with a posted form. An unknown name is refused: a misspelt filter would else count
 * everyone.
 */
final class Parameters {
  private static final Set<String> REPEATABLE = Set.of("value", "where", "also");

  private final Map<String, List<String>> given = new HashMap<>();

  Parameters(Context request, String... known) {
    given.putAll(request.queryParamMap());
    if (request.method().equals(HandlerType.POST)) {
      if (!request.isFormUrlencoded() && request.bodyAsBytes().length > 0) {
        throw new InvalidRequestException("post parameters as application/x-www-form-urlencoded");
      }
      request
          .formParamMap()
          .forEach(
              (name, values) ->
                  given.merge(
                      name, values, (a, b) -> Stream.concat(a.stream(), b.stream()).toList()));
    }
    for (String name : given.keySet()) {
      if (!List.of(known).contains(name)) {
        throw new InvalidRequestException(
            "unknown parameter \"" + name + "\"; there are: " + String.join(", ", known));
      }
      // The server leaves out a value that it cannot decode.
      int count = all(name).size();
      if (count == 0) {
        throw new InvalidRequestException("\"" + name + "\" has a stray %; write it as %25");
      }
      if (count > 1 && !REPEATABLE.contains(name)) {
        throw new InvalidRequestException("\"" + name + "\" can be given only once");
      }
    }
  }

  List<String> all(String name) {
    return given.getOrDefault(name, List.of());
  }

  Optional<String> text(String name) {
    return all(name).stream().filter(v -> !v.isEmpty()).findFirst();
  }

  <T> Optional<T> number(String name, Function<String, T> parser) {
    try {
      return text(name).map(parser);
    } catch (NumberFormatException e) {
      throw new InvalidRequestException("\"" + name + "\" must be a number");
    }
  }

  /** Whether a parameter has the second of its two values, of which the first is its default. */
  boolean chooses(String name, String usual, String other) {
    String chosen = text(name).orElse(usual);
    if (!chosen.equals(usual) && !chosen.equals(other)) {
      throw new InvalidRequestException("\"" + name + "\" must be " + usual + " or " + other);
    }
    return chosen.equals(other);
  }

  Measure measure() {
    return text("count").map(Measure::named).orElse(Measure.VISITORS);
  }

  String dimension() {
    return text("dimension").orElseThrow(() -> new InvalidRequestException("name a \"dimension\""));
  }

  /** The range, and the filter of "where". */
  Query query() {
    return query(Filter.parse(all("where")));
  }

  /** The same, where the filter may also be a "dimension" with its "value"s. */
  Query filteredQuery() {
    List<String> values = all("value");
    if (values.isEmpty() && text("dimension").isEmpty()) {
      return query();
    }
    if (given.containsKey("where")) {
      throw new InvalidRequestException("give a filter as \"where\" or as \"dimension\", not both");
    }
    return query(new Filter(dimension(), values));
  }

  private Query query(@Nullable Filter filter) {
    double confidence = number("confidence", Double::valueOf).orElse(Estimate.DEFAULT_CONFIDENCE);
    if (!(confidence > 0 && confidence < 1)) {
      throw new InvalidRequestException("\"confidence\" must be above 0 and below 1");
    }
    return new Query(
        text("from").orElse(null),
        text("to").orElse(null),
        // In a URL, the plus of an offset arrives as a space.
        text("zone").map(name -> VisitTimes.zone(name.replace(' ', '+'))).orElse(null),
        filter,
        confidence);
  }
}
